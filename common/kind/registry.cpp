// Kinds by name. Those of the kit register as the program starts, and a lab's own as it is loaded.
#include <dlfcn.h>
#include <fmt/ranges.h>

#include <mutex>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/kind/kind.hpp"
#include "common/stage/compiler.hpp"

namespace histeq {
namespace {

constexpr std::string_view kKindSuffix = ".kind.cpp";

using Descriptions = std::map<std::string, Kind (*)(), std::less<>>;

Descriptions& descriptions() {
  static Descriptions all;
  return all;
}

std::multimap<std::string, fs::path> kinds_in_labs() {
  std::multimap<std::string, fs::path> files;
  std::error_code no_folder;
  for (const fs::path& lab : fs::directory_iterator(kit::root() / "labs", no_folder)) {
    for (const fs::path& file : fs::directory_iterator(lab, no_folder)) {
      if (file.string().ends_with(kKindSuffix)) files.emplace(file.stem().stem(), file);
    }
  }
  return files;
}

fs::path load_from_labs(const std::string& name) {
  const auto files = kinds_in_labs();
  if (!files.contains(name)) {
    std::set<std::string> names;
    for (const auto& known : descriptions()) names.insert(known.first);
    for (const auto& own : files) names.insert(own.first);
    throw InputError("there is no kind of stage '{}'; there are {}. A lab adds one as {}{}", name,
                     fmt::join(names, ", "), name, kKindSuffix);
  }
  if (files.count(name) > 1) throw InputError("several labs have a {}{}", name, kKindSuffix);
  const fs::path file = files.find(name)->second;
  const Compiled compiled = compile_for_runner(file);
  if (compiled.module.empty())
    throw InputError("{} does not compile:\n{}", display(file), compiled.messages);
  if (dlopen(compiled.module.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr)
    throw InputError("{} does not load: {}", display(file), dlerror());
  if (!descriptions().contains(name))
    throw InputError("{} has no Registration for '{}'", display(file), name);
  return file;
}

}  // namespace

Registration::Registration(const char* name, Kind (*describe)()) noexcept {
  descriptions().emplace(name, describe);
}

const Kind& find_kind(std::string_view name) {
  static std::recursive_mutex mutex;  // A kind may be described in terms of another.
  static std::map<std::string, Kind, std::less<>> described;
  static std::map<std::string, fs::path, std::less<>> loaded;
  const std::scoped_lock lock(mutex);
  if (const auto found = described.find(name); found != described.end()) return found->second;
  const std::string key(name);
  if (!descriptions().contains(key)) loaded.emplace(key, load_from_labs(key));
  const auto& [lasting_name, describe] = *descriptions().find(key);
  Kind kind = describe();
  kind.name = lasting_name.c_str();
  kind.file = loaded[key];
  if (kind.make == nullptr || kind.cases == nullptr || kind.run_reference == nullptr ||
      (!kind.file.empty() && *kind.declaration == '\0')) {
    throw InputError("the kind '{}' needs a declaration, make, cases and run_reference", name);
  }
  return described.emplace(key, std::move(kind)).first->second;
}

}  // namespace histeq
