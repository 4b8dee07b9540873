// Whole programs in one file: the argument names which to run. Those whose names start with
// `right_` must give no finding.
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#define OK(...)                                \
  if (const cudaError_t error = (__VA_ARGS__)) \
  std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(error))

// Under this name, stream 0 is the thread's own, which can be captured.
extern "C" cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t, cudaStreamCaptureMode);

namespace {

constexpr int kCount = 64;
constexpr std::size_t kBytes = kCount * sizeof(int);
constexpr std::size_t kLarge = 1 << 16;  // More than a FILE buffers.

struct Padded {
  char letter;
  double number;
};

__managed__ int total = 5;
__device__ int counter = 1;

__global__ void add(int* values, int amount) { values[threadIdx.x] += amount; }
__global__ void number(int* values) { values[threadIdx.x] = threadIdx.x; }
__global__ void copy_first(const int* from, int* to) { *to = *from; }
__global__ void count() { atomicAdd(&total, counter++); }
__global__ void pad(Padded* all) {
  all[threadIdx.x].letter = 'a';
  all[threadIdx.x].number = 2;
}
__global__ void publish(int* data, volatile int* flag) {
  *data = 42;
  __threadfence_system();
  *flag = 1;
}

int *device, *managed, *pinned;
int pageable[kCount];

int first_of(const int* values) {
  OK(cudaMemcpy(pageable, values, sizeof(int), cudaMemcpyDefault));
  return pageable[0];
}

void early_read() {
  number<<<1, kCount>>>(managed);
  std::printf("%d\n", managed[3]);  // early_read
}

void early_refill() {
  cudaMemcpyAsync(device, pinned, kBytes, cudaMemcpyHostToDevice);
  pinned[2] = 7;  // early_refill
}

void early_variable() {
  count<<<1, 1>>>();
  std::printf("%d\n", total);  // early_variable
}

void early_file() {
  cudaMemset(device, 0, kBytes);
  cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDeviceToHost);
  std::fwrite(pinned, 1, kBytes, std::tmpfile());  // early_file
}

void short_grid() {
  number<<<1, kCount - 2>>>(device);
  cudaMemcpy(pageable, device, kBytes, cudaMemcpyDeviceToHost);  // short_grid
}

void nothing_written() {
  cudaMemcpy(pageable, device, 4, cudaMemcpyDeviceToHost);  // nothing_written
}

void never_cleared() {
  add<<<1, kCount>>>(device, 1);
  cudaMemcpy(pageable, device, kBytes, cudaMemcpyDeviceToHost);  // never_cleared
}

void crash() {
  number<<<1, 1>>>(managed);
  *static_cast<volatile int*>(nullptr) = 1;  // crash
}

// The host uses the same pages as queued work, and never the same bytes in a way that matters.
void right_neighbours() {
  managed[0] = 9;
  copy_first<<<1, 1>>>(managed, managed + 1);
  managed[2] = managed[0];
  std::FILE* file = std::tmpfile();
  copy_first<<<1, 1>>>(managed, managed + 3);
  const std::size_t written = std::fwrite(managed + 4, 1, kLarge, file);
  std::fseek(file, 0, SEEK_SET);
  const std::size_t read = std::fread(managed + 4, 1, kLarge, file);
  const ssize_t again = pread(fileno(file), managed + 4, kLarge, 0);
  OK(cudaMemset(pinned, 1, kBytes));
  std::printf("%zu %zu %zd %d %x\n", written, read, again, managed[1] + managed[2], pinned[0]);
}

void right_padding() {
  Padded all[4];
  pad<<<1, 4>>>(reinterpret_cast<Padded*>(device));
  OK(cudaMemcpy(all, device, sizeof(all), cudaMemcpyDeviceToHost));
  std::printf("%c %g\n", all[3].letter, all[3].number);
}

void right_polling() {
  volatile int* flag = pinned;
  publish<<<1, 1>>>(managed, pinned);
  while (*flag == 0) std::this_thread::yield();
  std::printf("%d\n", *managed);
}

void right_callback() {
  static std::atomic<int> seen;
  number<<<1, kCount>>>(pinned);
  OK(cudaStreamAddCallback(
      nullptr, [](cudaStream_t, cudaError_t, void*) { seen = pinned[7]; }, nullptr, 0));
  while (seen == 0) std::this_thread::yield();
  std::printf("%d %d\n", seen.load(), pinned[8]);
}

void right_threads() {
  std::thread threads[4];
  for (int i = 0; i < 4; ++i) {
    threads[i] = std::thread([=] {
      if (i == 0) cudaSetDevice(9);
      for (int round = 0; round < 100; ++round) {
        add<<<1, 1, 0, cudaStreamPerThread>>>(managed + i, 2);
        OK(cudaStreamSynchronize(cudaStreamPerThread));
        managed[i] -= 1;
      }
      managed[i] += cudaGetLastError() != cudaSuccess;
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::printf("%d %d %d %d\n", managed[0], managed[1], managed[2], managed[3]);
}

void right_graph() {
  cudaGraph_t graph, outer;
  cudaGraphNode_t host, copy, kernel, fill, child;
  int amount = 1;
  void* arguments[]{&device, &amount};
  const cudaHostNodeParams print{[](void*) { std::printf("%d ", pinned[kCount - 1]); }};
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(add), 1, kCount, 0, arguments};
  const cudaMemsetParams thousands{device, 0, 1000, sizeof(int), kCount, 1};
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &thousands));
  OK(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, pinned, device, kBytes, cudaMemcpyDefault));
  OK(cudaGraphAddHostNode(&host, graph, &copy, 1, &print));
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, nullptr));
  amount = 2;
  OK(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
  OK(cudaGraphLaunch(executable, nullptr));
  amount = 3;
  OK(cudaGraphKernelNodeSetParams(kernel, &launch));
  cudaGraphExecUpdateResultInfo info;
  OK(cudaGraphExecUpdate(executable, graph, &info));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaGraphNodeSetEnabled(executable, kernel, 0));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaGraphCreate(&outer, 0));
  OK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphInstantiate(&executable, outer, 0));
  OK(cudaGraphLaunch(executable, nullptr));
}

void right_graph_memory() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  int* scratch;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&scratch, kBytes, stream));
  number<<<1, kCount, 0, stream>>>(scratch);
  copy_first<<<1, 1, 0, stream>>>(scratch + 6, device);
  OK(cudaFreeAsync(scratch, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  for (int round = 0; round < 2; ++round) OK(cudaGraphLaunch(executable, stream));
  std::printf("%d\n", first_of(device));
}

void right_reset() {
  std::size_t before, after, size;
  count<<<1, 1>>>();
  OK(cudaDeviceSynchronize());
  std::printf("%d ", total);
  OK(cudaMemGetInfo(&before, &size));
  OK(cudaLaunchHostFunc(nullptr, [](void*) { std::printf("queued "); }, nullptr));
  OK(cudaDeviceReset());
  OK(cudaMemGetInfo(&after, &size));
  OK(cudaMemcpyFromSymbol(pageable, counter, sizeof(int)));
  std::printf("%zu %d %s\n", after - before, pageable[0], cudaGetErrorName(cudaFree(device)));
}

void right_own_default_stream() {
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture_ptsz(nullptr, cudaStreamCaptureModeGlobal));
  number<<<1, 1, 0, cudaStreamPerThread>>>(device);
  OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  std::size_t nodes = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  std::printf("%zu\n", nodes);
}

}  // namespace

int main(int /*count*/, char** words) {
  OK(cudaMalloc(&device, kBytes));
  OK(cudaMallocManaged(&managed, 2 * kLarge));
  OK(cudaMallocHost(&pinned, kBytes));
  std::memset(managed, 0, kBytes);
  std::memset(pinned, 0, kBytes);
#define CASE(name) \
  if (std::strcmp(words[1], #name) == 0) name()
  CASE(early_read);
  CASE(early_refill);
  CASE(early_variable);
  CASE(early_file);
  CASE(short_grid);
  CASE(nothing_written);
  CASE(never_cleared);
  CASE(crash);
  CASE(right_neighbours);
  CASE(right_padding);
  CASE(right_polling);
  CASE(right_callback);
  CASE(right_threads);
  CASE(right_graph);
  CASE(right_graph_memory);
  CASE(right_reset);
  CASE(right_own_default_stream);
}
