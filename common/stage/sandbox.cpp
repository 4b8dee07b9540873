#include "common/stage/sandbox.hpp"

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <map>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"

namespace histeq {
namespace {

constexpr Quota kCpuQuota{std::size_t{2} << 30, 64, Seconds(180)};
// The driver has threads and memory of its own, and the inputs are larger.
constexpr Quota kGpuQuota{std::size_t{4} << 30, 256, Seconds(180)};
constexpr Seconds kCallLimit{20};

// Prints each of its arguments that it can read from or write to.
constexpr const char* kLookForSecrets = R"sh(for path; do
  if [ -w "$path" ] || { [ -f "$path" ] && [ -r "$path" ]; } ||
    { cd "$path" 2>/dev/null && [ -n "$(ls -A . 2>&1)" ]; }; then echo "it can reach $path"; fi
done)sh";

fs::path prefix_of(const fs::path& program) { return program.parent_path().parent_path(); }

// Clusters and conda keep the toolkit and its libraries outside /usr.
std::vector<fs::path> system_paths() {
  std::vector<fs::path> paths{"/usr",
                              "/bin",
                              "/lib",
                              "/lib64",
                              "/etc/alternatives",
                              "/etc/ld.so.cache",
                              "/etc/nvcc.profile"};  // The settings of Debian's nvcc.
  for (const fs::path& program : {kit::nvcc(), kit::host_compiler()})
    paths.insert(paths.end(), {prefix_of(program), prefix_of(fs::canonical(program))});
  for (const std::string& folder : listed_in("LD_LIBRARY_PATH")) paths.emplace_back(folder);
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        static_cast<std::vector<fs::path>*>(found)->push_back(
            fs::path(library->dlpi_name).parent_path());
        return 0;
      },
      &paths);
  for (fs::path& path : paths) path = (path / "x").lexically_normal().parent_path();
  // A compiler in ~/bin must not bring other classes' grades into view.
  const char* home = std::getenv("HOME");
  std::erase_if(paths, [&](const fs::path& path) {
    const bool is_too_wide =
        path == "/" || (home != nullptr && path != "/usr" && is_within(home, path));
    return !path.is_absolute() || is_too_wide || !fs::exists(path);
  });
  return paths;
}

Command gpu_mounts() {
  Command words{"--ro-bind", "/sys", "/sys"};
  for (const fs::path& device : fs::directory_iterator("/dev")) {
    const std::string name = device.filename();
    if (name.starts_with("nvidia") || name == "dxg")
      words.insert(words.end(), {"--dev-bind", device, device});
  }
  return words;
}

}  // namespace

Sandbox::Sandbox(std::vector<fs::path> secrets, std::string user)
    : secrets_(std::move(secrets)), user_(std::move(user)) {
  for (const char* answers : {"solutions", "tests", ".git"})
    secrets_.insert(secrets_.end(), {kit::root() / answers, kit::home() / answers});
  std::erase_if(secrets_, [](const fs::path& path) { return !fs::exists(path); });
  for (fs::path& secret : secrets_) secret = fs::canonical(secret);
  if (user_.empty() && !find_program("bwrap"))
    throw KitError("cannot isolate the submissions: install bubblewrap, whose program is bwrap");

  Command look{"/bin/sh", "-c", kLookForSecrets, "sh"};
  look.insert(look.end(), secrets_.begin(), secrets_.end());
  const Finished seen = run(look, {"/usr"}, kCallLimit);
  if (seen.succeeded && seen.output.empty()) return;
  throw KitError("cannot isolate the submissions, so none was run: {}{}", seen.output,
                 seen.succeeded || !user_.empty()
                     ? "Take away that access."
                     : "Bubblewrap needs user namespaces: see Isolation in docs/grading.md.");
}

// Later mounts cover earlier ones, and the map puts each folder before what lies in it.
Command Sandbox::mounts(const View& view) const {
  std::map<fs::path, bool> is_shown;
  for (const fs::path& path : system_paths()) is_shown[path] = true;
  std::vector<fs::path> hidden = secrets_;
  // Another copy of the kit may be installed.
  hidden.insert(hidden.end(), {kit::root(), kit::home(), "/usr/share", "/usr/src",
                               "/usr/local/share", "/usr/local/src"});
  for (const fs::path& path : hidden) {
    if (fs::exists(path)) is_shown[path] = false;
  }
  for (const fs::path& path : view.files) is_shown[path] = true;
  is_shown[view.folder] = true;

  Command words;
  Command afterwards;
  std::vector<std::pair<fs::path, bool>> enclosing{{"/", false}};
  for (const auto& [path, shown] : is_shown) {
    while (!is_within(path, enclosing.back().first)) enclosing.pop_back();
    if (shown == enclosing.back().second) continue;
    enclosing.emplace_back(path, shown);
    if (shown || !fs::is_directory(path)) {
      words.insert(words.end(), {"--ro-bind", shown ? path : "/dev/null", path});
    } else {
      words.insert(words.end(), {"--tmpfs", path});
      afterwards.insert(afterwards.end(), {"--remount-ro", path});
    }
  }
  if (!view.writable.empty()) words.insert(words.end(), {"--bind", view.writable, view.writable});
  if (view.gpu) std::ranges::copy(gpu_mounts(), std::back_inserter(words));
  words.insert(words.end(), afterwards.begin(), afterwards.end());
  return words;
}

Command Sandbox::wrapper(const View& view) const {
  Command words{"env",
                "-i",
                "-C",
                view.folder,
                "CUDA_CACHE_DISABLE=1",
                fmt::format("PATH={}:/usr/bin:/bin", kit::host_compiler().parent_path().string())};
  for (const char* name : {"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
    if (const char* value = std::getenv(name)) words.push_back(fmt::format("{}={}", name, value));
  }
  if (!view.writable.empty()) words.push_back("TMPDIR=" + view.writable.string());
  if (!user_.empty()) {
    words.insert(words.end(), {"setpriv", "--reuid", user_, "--regid", user_, "--clear-groups",
                               "--no-new-privs", "--pdeathsig", "KILL"});
    return words;
  }
  words.insert(words.end(),
               {find_program("bwrap").value_or("bwrap"), "--unshare-all", "--die-with-parent",
                "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"});
  std::ranges::copy(mounts(view), std::back_inserter(words));
  words.insert(words.end(), {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", view.folder});
  return words;
}

void Sandbox::admit_to(const fs::path& folder) const {
  if (!user_.empty())
    fs::permissions(folder, fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
}

Finished Sandbox::run(const Command& command, const View& view, Seconds limit) const {
  Command words = wrapper(view);
  words.insert(words.end(), {"prlimit", "--fsize=268435456", "--core=0"});
  words.insert(words.end(), command.begin(), command.end());
  return histeq::run(words, limit, kCpuQuota);
}

WorkerOptions Sandbox::worker(Backend backend, std::vector<fs::path> modules) const {
  std::erase(modules, fs::path());
  modules.push_back(worker_program(backend));
  const bool on_gpu = backend == Backend::gpu;
  return {.backend = backend,
          .limit = kCallLimit,
          .wrapper = wrapper({.folder = "/usr", .files = modules, .gpu = on_gpu}),
          .quota = on_gpu ? kGpuQuota : kCpuQuota};
}

}  // namespace histeq
