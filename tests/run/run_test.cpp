// The command `run`: what it compiles, and how it ends.
#include "tests/support.hpp"

namespace histeq {
namespace {

std::string fenced_block(const std::string& page, const std::string& language) {
  const std::size_t begin = page.find("```" + language + "\n") + language.size() + 4;
  return page.substr(begin, page.find("```", begin) - begin);
}

TEST(Run, PrintsWhatTheReadmeShows) {
  const fs::path folder = test_folder();
  const std::string readme = read_file(kit::root() / "README.md");
  write_file(folder / "reverse.cu", fenced_block(readme, "cpp"));
  const Ran ran = run_histeq(folder, {"run", "reverse.cu"});
  EXPECT_EQ(ran.status, 1);
  const auto unwrapped = [](std::string text) {
    std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
    return text;
  };
  EXPECT_EQ(unwrapped("$ ./histeq run reverse.cu" + ran.errors),
            unwrapped(fenced_block(readme, "text")));
}

TEST(Run, TakesSeveralFilesHeadersMacrosAndArgumentsAndSeesEdits) {
  const fs::path folder = test_folder() / "my work";
  write_file(folder / "headers/step.h", "constexpr int kStep = 2;\n");
  write_file(folder / "kernel.cu", R"(#include <cstdio>
    #include <step.h>
    __global__ void greet() { printf("%s %d\n", WORD, kStep); }
    void launch() { greet<<<1, 1>>>(); })");
  // It never waits, and its variable has the name of a function of the C library.
  write_file(folder / "main.cpp", R"(extern "C" int puts(const char*);
    int index = 7;
    void launch();
    int main(int count, char** words) { puts(words[count - 1]); launch(); return index; })");
  const Command words{"run", "kernel.cu",       "-I", "headers", "main.cpp",
                      "-D",  "WORD=\"a,$(b)\"", "--", "-x",      "--strict"};
  const Ran ran = run_histeq(folder, words);
  EXPECT_EQ(ran.output, "--strict\na,$(b) 2\n") << ran.errors;
  EXPECT_EQ(ran.status, 7);
  write_file(folder / "headers/step.h", "constexpr int kStep = 3;\n");
  EXPECT_EQ(run_histeq(folder, words).output, "--strict\na,$(b) 3\n");

  const Ran alone = run_histeq(folder, {"run", "main.cpp"});
  EXPECT_EQ(alone.status, 2);
  EXPECT_THAT(alone.errors, HasSubstr("none of the program's files defines `launch`"));
}

TEST(Run, NamesWhatItLacksAndWhatDoesNotCompile) {
  const fs::path folder = test_folder();
  write_file(folder / "blas.c",
             "int cublasCreate_v2(void*);\nint main() { return cublasCreate_v2(0); }");
  write_file(folder / "broken.c", "int main() {\n  return nothing;\n}");
  write_file(folder / "input.txt", "1 2 3");
  for (const auto& [file, words] :
       std::map<std::string, std::string>{{"blas.c", "the simulator lacks `cublasCreate_v2`"},
                                          {"broken.c", "broken.c:2"},
                                          {"absent.cu", "there is no file absent.cu"},
                                          {"input.txt", "arguments go after `--`"}}) {
    const Ran ran = run_histeq(folder, {"run", file});
    EXPECT_EQ(ran.status, 2) << file;
    EXPECT_THAT(ran.errors, HasSubstr(words));
  }
}

TEST(Run, LetsAQueuedKernelUseADestroyedTextureUnlessItIsStrict) {
  const fs::path folder = test_folder();
  write_file(folder / "early.cu", R"(#include <cstdio>
    __device__ int cell = 4;
    __global__ void show(cudaTextureObject_t texture) { printf("%d", tex1Dfetch<int>(texture, 0)); }
    int main() {
      cudaResourceDesc memory{cudaResourceTypeLinear};
      memory.res.linear = {nullptr, cudaCreateChannelDesc<int>(), sizeof(int)};
      cudaGetSymbolAddress(&memory.res.linear.devPtr, cell);
      const cudaTextureDesc how{};
      cudaTextureObject_t texture = 0;
      cudaCreateTextureObject(&texture, &memory, &how, nullptr);
      show<<<1, 1>>>(texture);
      cudaDestroyTextureObject(texture);
    })");
  EXPECT_EQ(run_histeq(folder, {"run", "early.cu"}).output, "4");
  EXPECT_THAT(run_histeq(folder, {"run", "early.cu", "--strict"}).errors,
              HasSubstr("early.cu:3: bad texture"));
}

TEST(Run, NamesTheFileOfARacesOtherSide) {
  const fs::path folder = test_folder();
  write_file(folder / "set.cuh", "__device__ void set(int* cell) { *cell = 1; }");
  write_file(folder / "race.cu", R"(#include "set.cuh"
    __device__ int cells[2];
    __global__ void pass() {
      if (blockIdx.x == 0) set(cells);
      if (blockIdx.x == 1) cells[1] = cells[0];
    }
    int main() { pass<<<2, 1>>>(); })");
  EXPECT_THAT(run_histeq(folder, {"run", "race.cu"}).errors,
              HasSubstr("wrote at line 1 of set.cuh,"));
}

TEST(Run, CountsEachKernelAndNotesACallThatFailed) {
  const fs::path folder = test_folder();
  write_file(folder / "two.cu", R"(__device__ int cells[1024];
    __global__ void dense() { cells[threadIdx.x] = 1; }
    __global__ void strided() { cells[8 * threadIdx.x] = 1; }
    int main() {
      dense<<<1, 32>>>();
      strided<<<1, 32>>>();
      dense<<<1, 2048>>>();
    })");
  const Ran ran = run_histeq(folder, {"run", "two.cu", "--counts"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.errors, testing::ContainsRegex("dense +strided\n"));
  EXPECT_THAT(ran.errors, testing::ContainsRegex("\nstore_sectors [^\n]* 4 +32\n"));
  EXPECT_THAT(ran.errors, HasSubstr("two.cu:7: failed call"));
}

}  // namespace
}  // namespace histeq
