#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/equalize/engine.hpp"
#include "runner/equalize/own_stages.hpp"
#include "runner/equalize/tasks.hpp"

namespace histeq {
namespace {

constexpr int kBadInput = 2;

tuned::Method method_of(const EqualizeCommand& command) {
  if (!command.clahe) return std::nullopt;
  if (!std::isfinite(command.clip) || command.clip < 0)
    throw InputError("--clip must be a number from 0 up");
  const Size grid = parse_size(command.grid);
  if (std::max(grid.width, grid.height) > kMostTilesASide)
    throw InputError("--grid takes up to {} tiles a side", kMostTilesASide);
  return reference::Clahe{command.clip, grid.width, grid.height};
}

// Takes files from input to output. Each lane holds one image, so memory follows the cores.
class Conveyor {
 public:
  Conveyor(const EqualizeCommand& command, const Tasks& tasks)
      : command_(command),
        may_replace_(command.overwrite || !tasks.into_folder),
        method_(method_of(command)),
        lanes_(command.mine ? 1 : std::clamp<std::size_t>(tasks.files.size(), 1, usable_cores())),
        threads_(usable_cores() / lanes_),
        engine_(command.mine ? "cpu" : command.on, method_, {tasks.files.size(), lanes_}) {
    if (command.mine) own_.emplace(choose_machine(command.on));
  }

  Size run(const Task& task) {
    Image image = read_image(task.input);
    const Size size = image.size;
    Metadata metadata = std::move(image.metadata);
    const bool has_more_frames = metadata.has_more_frames;
    if (has_more_frames && task.is_in_place)
      throw InputError(
          "cannot replace {}: it has several frames, and all but the first would be lost",
          task.input);
    try {
      equalize(image);
    } catch (const Error& error) {
      throw InputError("cannot equalize {}: {}", task.input, error.what());
    }
    image.metadata = std::move(metadata);
    const std::string file = encode_image(task.output, std::move(image), command_.flatten);
    if (may_replace_) {
      save_file(task.output, file);
    } else if (!create_file(task.output, file)) {
      throw InputError("skipped {}, which has appeared since the start", task.output);
    }
    if (has_more_frames) note_first_frame(task.input);
    return size;
  }

  [[nodiscard]] unsigned lanes() const { return lanes_; }
  [[nodiscard]] std::string where() const { return own_ ? own_->where() : engine_.where() + ".\n"; }

 private:
  void equalize(Image& image) {
    if (own_) return own_->equalize(image, command_.gray, method_);
    if (command_.gray) image = tuned::to_gray(std::move(image), threads_);
    engine_.equalize(image, threads_);
  }

  const EqualizeCommand& command_;
  bool may_replace_;
  tuned::Method method_;
  unsigned lanes_;
  unsigned threads_;
  Engine engine_;
  std::optional<OwnStages> own_;
};

// Returns what went wrong with each file that failed.
std::vector<std::string> run_all(const std::vector<Task>& files, Conveyor& conveyor) {
  std::vector<std::string> problems(files.size());
  Progress progress("equalizing", files.size());
  const auto run = [&](std::size_t i) {
    try {
      conveyor.run(files[i]);
    } catch (const std::bad_alloc&) {
      problems[i] = fmt::format("there is not enough memory for {}", files[i].input);
    } catch (const std::exception& error) {
      problems[i] = error.what();
    }
    progress.step(fs::path(files[i].input).filename().native());
  };
  parallel_for(files.size(), run, conveyor.lanes());
  std::erase(problems, "");
  return problems;
}

void print_totals(const Tasks& tasks, std::size_t written, const std::string& folder,
                  const std::string& where) {
  const std::size_t skipped = tasks.skipped.size();
  const std::size_t images = tasks.files.size() + skipped;
  fmt::print("Wrote {} of {} image{} to {}{}", with_commas(written), with_commas(images),
             images == 1 ? "" : "s", folder, written == 0 ? ".\n" : ", equalized " + where);
  if (skipped > 0)
    fmt::print("Skipped {} whose output exists; --overwrite replaces {}.\n", with_commas(skipped),
               skipped == 1 ? "it" : "them");
  if (tasks.other_files > 0)
    fmt::print("Left out {} {}.\n", with_commas(tasks.other_files),
               tasks.other_files == 1 ? "file that is no image" : "files that are no images");
}

}  // namespace

int run_equalize(const EqualizeCommand& command) {
  // Freed buffers are kept for the next file: the kernel would have to clear new ones.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  const Tasks tasks = plan_tasks(command);
  Conveyor conveyor(command, tasks);
  if (!tasks.into_folder) {
    const Size size = conveyor.run(tasks.files[0]);
    fmt::print("Wrote {}: {}, equalized {}", command.output, to_string(size), conveyor.where());
    return 0;
  }
  const std::vector<std::string> failures = run_all(tasks.files, conveyor);
  for (const auto* problems : {&tasks.problems, &failures}) {
    for (const std::string& problem : *problems) fmt::print(stderr, "histeq: {}\n", problem);
  }
  for (const std::string& output : tasks.skipped)
    fmt::print(stderr, "histeq: skipped {}, which exists\n", output);
  print_totals(tasks, tasks.files.size() - failures.size(), command.output, conveyor.where());
  return failures.empty() && tasks.problems.empty() ? 0 : kBadInput;
}

}  // namespace histeq
