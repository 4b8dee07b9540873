// Which route the launcher's set-up takes, on machines that are made of scripts.
#include "tests/platforms/stand_ins.hpp"

namespace histeq {
namespace {

using testing::AllOf;
using testing::ElementsAre;

// Every installer adds to `log`. The file `fault` names what keeps a kernel from compiling, and
// `lacks` the libraries that apt does not have.
constexpr const char* kCmake = R"sh(
[ "$1" = --version ] && echo "cmake version 3.22.1" && exit
[ ! -f fault ] || [ -x ".env/bin/$(cat fault)" ] || exit 1
echo "-- nvcc compiles a kernel with g++"
[ ! -f offline ] || exit 1
for name in $(cat lacks); do grep -q "^conda.* $name=" log || missing="$missing $name"; done
[ -z "$missing" ] || { echo "-- Missing:$missing"; exit 1; })sh";

constexpr const char* kMicromamba = R"sh(
shift 7
echo conda "$@" >>log
mkdir -p .env/conda-meta .env/bin
for package; do
  case $package in
    cuda-nvcc=*) cp bin/nvcc .env/bin ;;
    gxx=*) cp bin/g++ .env/bin ;;
    ninja=*) cp bin/git .env/bin/ninja ;;
  esac
done)sh";

class SetUpRoute : public testing::Test {
 protected:
  SetUpRoute() {
    fs::copy(kit::root() / "environment.yml", folder_);
    fs::create_directory(folder_ / "build");
    write_file(folder_ / "lacks", "");
    script("cmake", kCmake);
    script("micromamba", kMicromamba);
    script("nvcc", "echo release 12.8");
    for (const char* program : {"addr2line", "g++", "git", "ninja"}) script(program, "");
    for (const char* tool :
         {"bash", "cat", "cksum", "cp", "cut", "env", "grep", "mkdir", "rm", "sed", "true"})
      fs::create_symlink(find_program(tool).value_or(tool), folder_ / "bin" / tool);
  }

  void script(const char* name, const std::string& body) {
    write_script(folder_ / "bin" / name, body);
  }

  // What was installed.
  std::vector<std::string> set_up(const std::string& route = "", bool should_succeed = true) {
    // The root is relative, since one with a space would send the environment elsewhere.
    const Finished finished =
        run({"env", "-i", "-C", folder_, "PATH=bin", "HISTEQ_ROUTE=" + route, "bash", "-euc",
             R"(root=. build=build; source "$0"; set_up default)", kit::root() / "cmake/setup.sh"},
            Seconds(60));
    EXPECT_EQ(finished.succeeded, should_succeed) << finished.output;
    return lines_of_log(folder_ / "log");
  }

  fs::path folder_ = test_folder();
};

TEST_F(SetUpRoute, InstallsNothingWhereAllIsThere) { EXPECT_THAT(set_up(), testing::IsEmpty()); }

TEST_F(SetUpRoute, WithNoRootFetchesOnlyWhatIsMissing) {
  fs::remove(folder_ / "bin/ninja");
  write_file(folder_ / "lacks", "fmt libhwy");
  EXPECT_THAT(set_up(), ElementsAre(testing::MatchesRegex("conda ninja=[0-9.]+"),
                                    testing::MatchesRegex("conda fmt=[0-9.]+ libhwy=[0-9.]+")));
}

TEST_F(SetUpRoute, TakesWhatAptHasAndTheRestFromConda) {
  script("sudo", R"([ "$1" = --non-interactive ] && shift; exec "$@")");
  script("dpkg-query", "");
  script("apt-cache", R"([ "$2" != libhwy-dev ] && echo Version: 1)");
  script("apt-get", R"([ "$1" = install ] && echo apt "$@" >>log)");
  write_file(folder_ / "lacks", "libhwy");
  EXPECT_THAT(set_up(), ElementsAre(AllOf(HasSubstr("libfmt-dev"), Not(HasSubstr("libhwy"))),
                                    testing::MatchesRegex("conda libhwy=[0-9.]+")));
}

TEST_F(SetUpRoute, BringsEveryLibraryForACompilerFromConda) {
  script("g++", "echo /opt/x86_64-conda-linux-gnu/sysroot");
  write_file(folder_ / "lacks", "libhwy");
  EXPECT_THAT(set_up(), ElementsAre(AllOf(HasSubstr(" cli11="), Not(HasSubstr("gxx")))));
}

TEST_F(SetUpRoute, BringsACompilerForAnNvccThatTakesNone) {
  write_file(folder_ / "fault", "g++");
  EXPECT_THAT(set_up(), ElementsAre(AllOf(HasSubstr("gxx=12"), Not(HasSubstr("cuda")))));
}

TEST_F(SetUpRoute, ReplacesAToolkitThatCompilesNoKernel) {
  write_file(folder_ / "fault", "nvcc");
  EXPECT_THAT(set_up(), ElementsAre(Not(HasSubstr("cuda")), HasSubstr("cuda-nvcc=")));
}

TEST_F(SetUpRoute, KeepsAWorkingToolkitWhenSomethingElseFails) {
  write_file(folder_ / "offline", "");
  EXPECT_THAT(set_up("", false), testing::IsEmpty());
}

TEST_F(SetUpRoute, TakesCondasToolkitWhenAsked) {
  EXPECT_THAT(set_up("conda"), ElementsAre(HasSubstr("cuda-nvcc=")));
}

// With the real CMake and nvcc.
TEST(HostCompiler, IsOneThatNvccTakesAndNotJustTheDefault) {
  const fs::path folder = test_folder();
  write_script(folder / "bin/g++-15",
               fmt::format(R"(exec "{}" "$@")", kit::host_compiler().string()));
  write_script(folder / "too-new-g++", "echo unsupported GNU version >&2; exit 1");
  fs::create_directory(folder / "CMakeFiles");
  write_file(folder / "find.cmake", R"(macro(find_package)
    endmacro()
    include("${kit}/cmake/toolkit.cmake")
    histeq_find_host_compiler(found)
    message("Found ${found}."))");
  const auto find_with = [&](const fs::path& nvcc) {
    return run(
        {"env", fmt::format("PATH={}/bin:{}", folder.string(), std::getenv("PATH")), "cmake",
         "-Dkit=" + kit::root().string(), "-DPROJECT_BINARY_DIR=" + folder.string(),
         "-DCUDAToolkit_NVCC_EXECUTABLE=" + nvcc.string(),
         "-DCMAKE_CXX_COMPILER=" + (folder / "too-new-g++").string(), "-P", folder / "find.cmake"},
        Seconds(300));
  };
  EXPECT_THAT(find_with(kit::nvcc()).output,
              HasSubstr(fmt::format("Found {}/bin/g++-15.", folder.string())));
  EXPECT_FALSE(find_with(folder / "too-new-g++").succeeded);
}

}  // namespace
}  // namespace histeq
