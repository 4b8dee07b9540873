#include "runner/equalize/tasks.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

// The same for every name and link that a file has.
using Identity = std::optional<std::pair<dev_t, ino_t>>;

Identity identity_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

// Where each output will lie once its folders are made, which `new/../a.png` shows to be needed.
std::vector<std::string> places_of(const std::vector<Task>& files) {
  std::map<std::string, fs::path> folders;
  std::vector<std::string> places;
  for (const Task& task : files) {
    const fs::path output = task.output;
    const auto [folder, is_new] = folders.try_emplace(output.parent_path());
    if (is_new) {
      const fs::path whole = fs::absolute(output).parent_path();
      std::error_code unreachable;
      folder->second = fs::weakly_canonical(whole, unreachable);
      if (unreachable) folder->second = whole;
    }
    places.push_back(folder->second / output.filename());
  }
  return places;
}

bool is_folder(const fs::path& path) {
  std::error_code missing;
  return fs::is_directory(path, missing);
}

bool writes_into_folder(const EqualizeCommand& command) {
  const fs::path output = command.output;
  if (is_folder(output) || !output.has_filename()) return true;
  const bool has_many = command.inputs.size() > 1 || is_folder(command.inputs[0]);
  if (has_many && (names_a_format(output) || identity_of(output)))
    throw InputError("several images cannot share {}: -o must name a folder", command.output);
  if (has_many || (!output.has_extension() && !identity_of(output))) return true;
  if (!names_a_format(output))
    throw InputError("-o must name a folder, or end in {}", kWrittenExtensions);
  if (!command.format.empty()) throw InputError("--format is for a folder: -o names the format");
  return false;
}

// A name that says nothing of its format is kept whole, so scan.tif cannot take scan.png's place.
Task task_in_folder(const fs::path& input, const fs::path& folder, const std::string& format) {
  fs::path output = folder / input.filename();
  if (!names_a_format(output)) {
    output += "." + (format.empty() ? "png" : format);
  } else if (!format.empty()) {
    output.replace_extension(format);
  }
  return {input, output};
}

// By its name or its first bytes, be its format read or not. What cannot be opened may be one too.
bool may_be_image(const fs::path& path) try {
  static const std::set<std::string> extensions{
      ".3fr",  ".apng", ".arw", ".avif", ".cr2",  ".cr3",  ".crw",  ".dcm",  ".dds", ".dib", ".dng",
      ".erf",  ".exr",  ".fit", ".fits", ".gif",  ".hdr",  ".heic", ".heif", ".ico", ".iiq", ".j2k",
      ".jfif", ".jp2",  ".jpe", ".jxl",  ".jxr",  ".mpo",  ".mrw",  ".nef",  ".nrw", ".orf", ".pam",
      ".pbm",  ".pcx",  ".pef", ".pfm",  ".psb",  ".psd",  ".qoi",  ".raf",  ".raw", ".rw2", ".sgi",
      ".srw",  ".svg",  ".tga", ".tif",  ".tiff", ".webp", ".x3f",  ".xcf"};
  return names_a_format(path) || extensions.contains(lower_case(path.extension())) ||
         (fs::is_regular_file(path) && looks_like_image(path));
} catch (const std::exception&) {
  return true;
}

// Hidden files are left out, as are links to folders and the results of an earlier run.
void add_folder(const fs::path& from, const fs::path& to, const EqualizeCommand& command,
                Tasks& tasks) {
  std::error_code error;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(from, error))
    names.push_back(entry.path().filename());
  if (error)
    tasks.problems.push_back(fmt::format("cannot list {}: {}", display(from), error.message()));
  std::ranges::sort(names);
  for (const std::string& name : names) {
    const fs::path path = from / name;
    if (name.starts_with('.')) continue;
    if (!is_folder(path)) {
      if (may_be_image(path)) {
        tasks.files.push_back(task_in_folder(path, to, command.format));
      } else {
        ++tasks.other_files;
      }
    } else if (!fs::is_symlink(path) && identity_of(path) != identity_of(command.output)) {
      add_folder(path, to / name, command, tasks);
    }
  }
}

void protect_inputs(std::vector<Task>& files, bool overwrite) {
  std::map<Identity, const Task*> inputs;
  for (const Task& task : files) inputs.emplace(identity_of(task.input), &task);
  const std::vector<std::string> places = places_of(files);
  for (Task& task : files) {
    const Identity output = identity_of(places[&task - files.data()]);
    if (!output || !inputs.contains(output)) continue;
    if (output != identity_of(task.input)) {
      throw InputError("the result of {} would replace {}, which is another input", task.input,
                       inputs.at(output)->input);
    }
    if (!overwrite)
      throw InputError("{} is the input: name another output, or give --overwrite", task.output);
    task.is_in_place = true;
  }
}

// A file that is named twice is done once.
void separate_outputs(std::vector<Task>& files) {
  const std::vector<std::string> places = places_of(files);
  std::map<std::string_view, const Task*> writers;
  std::vector<Task> kept;
  for (const Task& task : files) {
    const auto [earlier, is_new] = writers.emplace(places[&task - files.data()], &task);
    if (is_new) {
      kept.push_back(task);
    } else if (identity_of(earlier->second->input) != identity_of(task.input)) {
      throw InputError("{} and {} would both be written to {}", earlier->second->input, task.input,
                       task.output);
    }
  }
  files = std::move(kept);
}

}  // namespace

Tasks plan_tasks(const EqualizeCommand& command) {
  if (command.output.empty()) throw InputError("-o must name a file or a folder");
  Tasks tasks{.into_folder = writes_into_folder(command)};
  for (const std::string& input : command.inputs) {
    if (is_folder(input)) {
      add_folder(input, command.output, command, tasks);
    } else {
      tasks.files.push_back(tasks.into_folder
                                ? task_in_folder(input, command.output, command.format)
                                : Task{input, command.output});
    }
  }
  if (tasks.files.empty() && tasks.problems.empty())
    throw InputError("there is no image in {}", command.inputs[0]);
  protect_inputs(tasks.files, command.overwrite);
  separate_outputs(tasks.files);
  if (tasks.into_folder && !command.overwrite) {
    std::erase_if(tasks.files, [&](const Task& task) {
      const bool is_there = is_taken(task.output);
      if (is_there) tasks.skipped.push_back(task.output);
      return is_there;
    });
  }
  return tasks;
}

}  // namespace histeq
