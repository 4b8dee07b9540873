// One tiled kernel marks each pixel as none, weak or strong. Hysteresis is then a union-find over
// the weak ones: two launches however long their chains are, and no word from the host.
#include <histeq/lab.cuh>

constexpr int kTileWidth = 62;  // 64 with the halo of magnitudes.
constexpr int kTileHeight = 30;
constexpr std::uint8_t kWeak = 1;
constexpr std::uint8_t kEdge = 255;

// Each weak pixel points at an earlier one of its chain, at itself, or at kStrong.
constexpr int kStrong = -1;

template <class At>
__device__ bool is_ridge(histeq::Gradient slope, At at) {
  const int across = abs(slope.dx);
  const int down = abs(slope.dy) << 15;
  const int own = at(0, 0);
  if (down < 13573 * across) return own > at(-1, 0) && own >= at(1, 0);
  if (down > 79109 * across) return own > at(0, -1) && own >= at(0, 1);
  const int side = (slope.dx < 0) == (slope.dy < 0) ? 1 : -1;
  return own > at(-side, -1) && own > at(side, 1);
}

__global__ void mark_ridges(histeq::ClampedImage image, std::uint8_t* edges, int* parents,
                            histeq::List<int> weak) {
  // Suppression looks one magnitude away, and a magnitude looks one pixel further.
  __shared__ std::uint8_t levels[kTileHeight + 4][kTileWidth + 4];
  __shared__ std::int16_t magnitudes[kTileHeight + 2][kTileWidth + 2];
  const int left = blockIdx.x * kTileWidth;
  const int top = blockIdx.y * kTileHeight;
  const auto for_tile = [&](int halo, auto visit) {
    const unsigned width = kTileWidth + 2 * halo;
    for (unsigned i = threadIdx.x; i < width * (kTileHeight + 2 * halo); i += blockDim.x)
      visit(static_cast<int>(i % width) - halo, static_cast<int>(i / width) - halo);
  };
  const auto gradient = [&](int x, int y) {
    return histeq::sobel([&](int right, int down) { return levels[y + 2 + down][x + 2 + right]; });
  };

  for_tile(2, [&](int x, int y) { levels[y + 2][x + 2] = image.at(left + x, top + y); });
  __syncthreads();
  for_tile(1, [&](int x, int y) {
    const auto [dx, dy] = gradient(x, y);
    magnitudes[y + 1][x + 1] = image.has(left + x, top + y) ? abs(dx) + abs(dy) : 0;
  });
  __syncthreads();
  for_tile(0, [&](int x, int y) {
    if (!image.has(left + x, top + y)) return;
    const auto at = [&](int right, int down) { return magnitudes[y + 1 + down][x + 1 + right]; };
    const int i = (top + y) * image.width + left + x;
    std::uint8_t mark = 0;
    if (at(0, 0) > histeq::kWeakEdge && is_ridge(gradient(x, y), at))
      mark = at(0, 0) > histeq::kStrongEdge ? kEdge : kWeak;
    edges[i] = mark;
    if (mark == kWeak) weak.push(parents[i] = i);
  });
}

// Other threads move parents meanwhile, but only ever to an earlier pixel of the same chain.
__device__ int root_of(int* parents, int i) {
  const volatile int* latest = parents;
  while (i != kStrong) {
    const int parent = latest[i];
    if (parent == i || parent == kStrong) return parent;
    const int grandparent = latest[parent];
    if (grandparent != parent) atomicMin(&parents[i], grandparent);  // Halves the path.
    i = grandparent;
  }
  return kStrong;
}

__device__ void unite(int* parents, int a, int b) {
  while ((a = root_of(parents, a)) != (b = root_of(parents, b))) {
    const int later = max(a, b);
    if (atomicCAS(&parents[later], later, min(a, b)) == later) return;
  }
}

__global__ void link_chains(histeq::ClampedImage marks, int* parents, histeq::List<int> weak) {
  const unsigned stride = gridDim.x * blockDim.x;
  for (unsigned k = blockIdx.x * blockDim.x + threadIdx.x; k < *weak.count; k += stride) {
    const int i = weak.items[k];
    for (int down = -1; down <= 1; ++down) {
      for (int right = -1; right <= 1; ++right) {
        const int x = i % marks.width + right;
        const int y = i / marks.width + down;
        const int mark = marks.has(x, y) ? marks.at(x, y) : 0;
        const int neighbour = y * marks.width + x;
        if (mark == kEdge || (mark == kWeak && neighbour < i))
          unite(parents, i, mark == kEdge ? kStrong : neighbour);
      }
    }
  }
}

__global__ void keep_linked(std::uint8_t* edges, int* parents, histeq::List<int> weak) {
  const unsigned stride = gridDim.x * blockDim.x;
  for (unsigned k = blockIdx.x * blockDim.x + threadIdx.x; k < *weak.count; k += stride) {
    const int i = weak.items[k];
    edges[i] = root_of(parents, i) == kStrong ? kEdge : 0;
  }
}

struct Workspace {
  explicit Workspace(std::size_t pixels) : parents(pixels), weak(pixels) {}

  histeq::DeviceArray<int> parents;
  histeq::ListStorage<int> weak;
};

void canny(const std::uint8_t* pixels, unsigned width, unsigned height, std::uint8_t* edges,
           histeq::Launch launch) {
  const std::size_t count = std::size_t{width} * height;
  const Workspace& workspace = histeq::keep<Workspace>(launch, count);
  int* parents = workspace.parents.get();
  const histeq::List<int> weak = workspace.weak.emptied(launch.stream);

  const dim3 tiles(histeq::blocks_for(width, kTileWidth), histeq::blocks_for(height, kTileHeight));
  const unsigned blocks = histeq::resident_grid(link_chains, count, launch);
  const unsigned threads = launch.block_size;
  mark_ridges<<<tiles, threads, 0, launch.stream>>>({pixels, width, height}, edges, parents, weak);
  link_chains<<<blocks, threads, 0, launch.stream>>>({edges, width, height}, parents, weak);
  keep_linked<<<blocks, threads, 0, launch.stream>>>(edges, parents, weak);
  HISTEQ_CHECK(cudaGetLastError());
}
