#include "common/stage/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/lock.hpp"
#include "common/base/text.hpp"
#include "common/kind/kind.hpp"
#include "common/stage/nvcc.hpp"
#include "common/stage/sandbox.hpp"

namespace histeq {
namespace {

constexpr Seconds kStrangersCompileLimit{120};

fs::path include_folder() { return kit::home() / "common/include"; }

std::vector<std::string> machine_code_and_ptx(const std::string& architecture) {
  return {fmt::format("-gencode=arch=compute_{0},code=sm_{0}", architecture),
          fmt::format("-gencode=arch=compute_{0},code=compute_{0}", architecture)};
}

// A GPU newer than nvcc gets the newest PTX that nvcc knows, and its driver does the rest.
int nearest_known(int architecture) {
  std::set<int> known;
  const Finished listed = run({kit::nvcc(), "--list-gpu-arch"}, kCompileLimit);
  for (const std::string& line : split_lines(listed.output)) {
    if (line.starts_with("compute_")) known.insert(std::stoi(line.substr(line.find('_') + 1)));
  }
  if (known.empty()) throw KitError("{} does not work:\n{}", display(kit::nvcc()), listed.output);
  const auto newer = known.upper_bound(architecture);
  return newer == known.begin() ? *newer : *std::prev(newer);
}

void add_with_includes(const fs::path& file, std::set<fs::path>& files) {
  if (!fs::is_regular_file(file) || !files.insert(fs::canonical(file)).second) return;
  for (const std::string& name : quoted_includes(read_file(file)))
    add_with_includes(file.parent_path() / name, files);
}

std::size_t fingerprint(const fs::path& source) {
  return std::hash<std::string>{}(
      fmt::format("{} {} {}", source_fingerprint(source),
                  source_fingerprint(include_folder() / "histeq/entry.cuh"),
                  fs::last_write_time(kit::nvcc()).time_since_epoch().count()));
}

bool is_the_kits_own(const fs::path& source) {
  const fs::path folder = *source.lexically_relative(kit::home()).begin();
  return folder == "solutions" || folder == "benchmarks";
}

Command command_for(const fs::path& source, const Target& target) {
  Command command = nvcc_command(target);
  command.insert(command.end(),
                 {"-shared", "-Xcompiler=-fvisibility=hidden", "-I", include_folder()});
  if (is_the_kits_own(source)) {
    command.insert(command.end(), {"-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra"});
  }
  return command;
}

std::string wrapper_for(const fs::path& source, const std::string& function) {
  std::string entry;
  if (!function.empty()) {
    entry = fmt::format("#define HISTEQ_FUNCTION {}\n#include <histeq/entry.cuh>\n", function);
    if (const std::string_view own = find_kind(function).declaration; !own.empty())
      entry = fmt::format("#include <histeq/lab.cuh>\n{};\n{}", own, entry);
  }
  return entry + inclusion_of(source);
}

void remove_all_but(const fs::path& module) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(module.parent_path())) {
    const fs::path& path = entry.path();
    if ((path.extension() == ".so" || path.extension() == ".log") && path.stem() != module.stem())
      fs::remove(path, ignored);
  }
}

}  // namespace

std::vector<std::string> quoted_includes(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string& line : split_lines(text)) {
    const std::size_t open = line.find('"', line.find("include"));
    if (open != std::string::npos && line.find('#') < open)
      names.push_back(line.substr(open + 1, line.find('"', open + 1) - open - 1));
  }
  return names;
}

std::set<fs::path> source_files(const fs::path& source) {
  std::set<fs::path> files;
  add_with_includes(source, files);
  return files;
}

std::size_t source_fingerprint(const fs::path& source) {
  std::string text;
  for (const fs::path& file : source_files(source)) text += read_file(file);
  return std::hash<std::string>{}(text);
}

Target Target::simulator() {
  return {{"-gencode=arch=compute_80,code=compute_80", "-Xfatbin=-compress=false"}};
}

Target Target::gpu(int architecture) {
  Target target;
  for (const std::string& entry : listed_in("CUDAARCHS", ';')) {
    if (entry.empty() || std::isdigit(static_cast<unsigned char>(entry[0])) == 0) continue;
    std::ranges::copy(machine_code_and_ptx(entry.substr(0, entry.find('-'))),
                      std::back_inserter(target.flags));
  }
  if (target.flags.empty())
    target.flags = machine_code_and_ptx(std::to_string(nearest_known(architecture)));
  return target;
}

// PTX alone would not do: only ptxas knows which instructions a GPU lacks.
Target Target::only_for(int architecture) {
  return {{fmt::format("-gencode=arch=compute_{0},code=sm_{0}", nearest_known(architecture)),
           "-fatbin", "-Xptxas=-O0"}};
}

Target Target::with_simulator() const {
  Target both = simulator();
  std::ranges::copy_if(flags, std::back_inserter(both.flags), [](const std::string& flag) {
    return flag.find("code=sm_") != std::string::npos;
  });
  return both;
}

Compiled compile(const fs::path& source, const std::string& function, const Target& target) {
  const fs::path file = fs::weakly_canonical(fs::absolute(source));
  if (!fs::is_regular_file(file)) throw InputError("there is no file {}", display(source));
  if (fs::file_size(file) > kMostSourceBytes) {
    return {{}, fmt::format("{} is past the limit of 1 MiB.\n", display(file))};
  }
  for (const fs::path& part : source_files(file)) {
    if (read_file(part).find('\0') != std::string::npos)
      return {{}, fmt::format("{} {}.\n", display(part), kNotUtf8)};
  }
  Command command = command_for(file, target);
  const std::string wrapper = wrapper_for(file, function);
  const std::size_t recipe =
      std::hash<std::string>{}(fmt::format("{}{}", wrapper, fmt::join(command, "\n")));
  const std::size_t contents = fingerprint(file);
  const fs::path module =
      kit::cache() / "stages" / fmt::format("{:016x}/{:016x}.so", recipe, contents);
  const fs::path log = fs::path(module).replace_extension(".log");
  // Several stages borrow one helper at the same moment, and the first compiles it for all.
  FolderLock turn(module.parent_path(), FolderLock::kExclusive);
  if (fs::exists(module)) return {module, read_file(log)};

  const fs::path unit = module.parent_path() / "stage.cu";
  write_file(unit, wrapper);
  const fs::path temporary = temporary_beside(module);
  command.insert(command.end(), {unit, "-o", temporary});
  const Finished finished = run_nvcc(command, file);
  // Saved again meanwhile: what nvcc read is anyone's guess.
  if (fingerprint(file) != contents) {
    fs::remove(temporary);
    turn = {};
    return compile(source, function, target);
  }
  const std::string& messages = finished.output;
  if (!finished.succeeded) return {{}, messages};
  remove_all_but(module);
  write_file(log, messages);
  fs::rename(temporary, module);
  return {module, messages};
}

Compiled compile_in(const Sandbox& sandbox, const fs::path& folder, const fs::path& source,
                    const std::string& function, const Target& target) {
  const fs::path products = folder / ".products";
  fs::remove_all(products);
  fs::create_directory(products);
  fs::permissions(products, fs::perms::all);
  write_file(folder / ".stage.cu", wrapper_for(source, function));
  Command command = command_for(folder / source, target);
  command.insert(command.end(), {".stage.cu", "-o", ".products/stage.so"});
  Finished finished = run_nvcc(command, folder / source, [&](const Command& words) {
    return sandbox.run(words, {folder, products, {include_folder()}}, kStrangersCompileLimit);
  });
  return {finished.succeeded ? products / "stage.so" : "", std::move(finished.output)};
}

Compiled compile_for_runner(const fs::path& source) {
  const std::size_t runner = fs::last_write_time("/proc/self/exe").time_since_epoch().count();
  const fs::path module =
      kit::cache() / fmt::format("kinds/{:016x}/{:016x}.so", std::hash<std::string>{}(source),
                                 source_fingerprint(source) ^ runner);
  const FolderLock turn(module.parent_path(), FolderLock::kExclusive);
  if (fs::exists(module)) return {module, ""};
  const fs::path temporary = temporary_beside(module);
  Finished finished =
      run({kit::host_compiler(), "-std=c++20", "-O2", "-ffp-contract=off", "-fPIC", "-shared", "-I",
           kit::home(), "-I", include_folder(), source, "-o", temporary},
          kCompileLimit);
  if (!finished.succeeded) return {{}, std::move(finished.output)};
  remove_all_but(module);
  fs::rename(temporary, module);
  return {module, std::move(finished.output)};
}

fs::path compile_own(const fs::path& source, const std::string& function, const Target& target) {
  const Compiled compiled = compile(source, function, target);
  if (compiled.module.empty())
    throw KitError("{} does not compile:\n{}", display(source), compiled.messages);
  return compiled.module;
}

}  // namespace histeq
