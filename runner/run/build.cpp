#include "runner/run/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/lock.hpp"
#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "common/stage/nvcc.hpp"

namespace histeq {
namespace {

// A file, by its extension, or nothing for a header, which other files include.
std::string unit_for(const fs::path& source) {
  if (!fs::is_regular_file(source)) throw InputError("there is no file {}", display(source));
  const std::string extension = lower_case(source.extension());
  const auto is_one_of = [&](std::initializer_list<const char*> extensions) {
    return std::ranges::count(extensions, extension) > 0;
  };
  if (is_one_of({".h", ".hpp", ".cuh"})) return "";
  if (!is_one_of({".cu", ".cpp", ".cc", ".cxx", ".c"})) {
    throw InputError("{} is no .cu, .cpp or .c file. The program's own arguments go after `--`",
                     display(source));
  }
  if (read_file(source).find('\0') != std::string::npos)
    throw InputError("{} {}", display(source), kNotUtf8);
  return "unit" + extension;
}

std::string macros_for(const std::vector<std::string>& defines) {
  std::string text;
  for (std::string define : defines) {
    const std::size_t equals = define.find('=');
    text += fmt::format("#define {}\n",
                        equals == define.npos ? define + " 1" : define.replace(equals, 1, " "));
  }
  return text;
}

// The files that nvcc read for a unit, from the rule that it writes: a line for each.
std::vector<fs::path> prerequisites(const fs::path& rule) {
  std::vector<fs::path> files;
  for (std::string line : split_lines(read_file(rule))) {
    if (files.empty()) line.erase(0, line.find(" : ") + 3);
    if (line.ends_with(" \\")) line.resize(line.size() - 2);
    line.erase(0, line.find_first_not_of(' '));
    if (!line.empty()) files.emplace_back(replace_all(line, "\\ ", " "));
  }
  return files;
}

// Empty if that cannot be told, since one of them is gone or was saved after `since`.
std::string digest_of_files(const fs::path& rule, fs::file_time_type since) {
  std::string text;
  for (const fs::path& file : prerequisites(rule)) {
    if (!fs::is_regular_file(file) || fs::last_write_time(file) > since) return "";
    text += digest(read_file(file));
  }
  return digest(text);
}

// One source file, with a folder of its own for what is made of it.
Compiled compile_unit(const fs::path& source, const fs::path& unit, Command command) {
  const fs::path folder = unit.parent_path();
  const fs::path object = folder / "unit.o";
  const fs::path rule = folder / "unit.d";
  const fs::path stamp = folder / "digest";
  const fs::path log = folder / "log";
  if (fs::exists(stamp) && read_file(stamp) == digest_of_files(rule, fs::file_time_type::max()))
    return {object, read_file(log)};
  fs::remove(stamp);
  write_file(unit, inclusion_of(source));
  command.insert(command.end(), {"-MMD", "-MF", rule, "-c", unit, "-o", object});
  Finished finished = run_nvcc(command, source);
  if (!finished.succeeded && !finished.was_stopped) {
    // nvcc's own default. A program for it may define a name that C++20 has, such as `lerp`.
    std::ranges::replace(command, std::string("-std=c++20"), "-std=c++17");
    if (Finished older = run_nvcc(command, source); older.succeeded) finished = std::move(older);
  }
  if (!finished.succeeded) return {{}, finished.output};
  write_file(log, finished.output);
  if (const std::string read = digest_of_files(rule, fs::last_write_time(unit)); !read.empty())
    write_file(stamp, read);
  return {object, finished.output};
}

}  // namespace

Compiled build_program(const ProgramSources& sources) {
  Command command = nvcc_command(Target::simulator());
  command.emplace_back("-Xcompiler=-fno-strict-aliasing,-fno-semantic-interposition");
  for (const std::string& folder : sources.includes) {
    if (!fs::is_directory(folder)) throw InputError("there is no folder {}", folder);
    const std::string path = fs::canonical(folder);
    if (path.find_first_of("\"\\\n$`,") != path.npos)
      throw InputError("nvcc cannot search {}: its path holds one of \" \\ $ ` ,", folder);
    command.insert(command.end(), {"-I", path});
  }
  std::vector<std::pair<fs::path, std::string>> units;
  for (const std::string& file : sources.files) {
    if (const std::string unit = unit_for(file); !unit.empty())
      units.emplace_back(fs::absolute(file).lexically_normal(), unit);
  }
  if (units.empty()) throw InputError("name the .cu file that includes {}", sources.files.at(0));

  const std::string macros = macros_for(sources.defines);
  std::string recipe = fmt::format("{} {} {}", fmt::join(command, "\n"), macros,
                                   fs::last_write_time(kit::nvcc()).time_since_epoch().count());
  for (const auto& [source, unit] : units) recipe += "\n" + source.string();
  const fs::path folder = kit::cache() / "programs" / digest(recipe);
  const FolderLock turn(folder, FolderLock::kExclusive);
  write_file(folder / "macros.h", macros);
  // This comes even before the header that nvcc itself includes.
  command.insert(command.end(), {"-Xcompiler=-imacros",
                                 fmt::format("-Xcompiler=\"{}\"", (folder / "macros.h").string())});

  std::vector<Compiled> objects(units.size());
  parallel_for(units.size(), [&](std::size_t i) {
    objects[i] =
        compile_unit(units[i].first, folder / std::to_string(i) / units[i].second, command);
  });
  Compiled program{folder / "program.so", ""};
  // The program's own names come first, as they would in an executable.
  const fs::path temporary = temporary_beside(program.module);
  Command link{kit::host_compiler(), "-shared", "-Wl,-Bsymbolic", "-pthread", "-o", temporary};
  for (const Compiled& object : objects) {
    program.messages += object.messages;
    link.push_back(object.module);
  }
  if (std::ranges::count(link, "") > 0) return {{}, program.messages};
  const Finished linked = run(link, kCompileLimit);
  if (!linked.succeeded) return {{}, program.messages + linked.output};
  fs::rename(temporary, program.module);
  return program;
}

}  // namespace histeq
