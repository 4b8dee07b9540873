#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "common/base/terminal.hpp"
#include "runner/equalize/engine.hpp"
#include "runner/equalize/tasks.hpp"
#include "runner/own_stages.hpp"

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

// A file that is replaced stays as private as it was.
void save(const fs::path& path, const Image& image, const WriteOptions& options) {
  std::error_code ignored;
  const fs::file_status before = fs::status(path, ignored);
  write_image(path, image, options);
  if (fs::is_regular_file(before)) fs::permissions(path, before.permissions(), ignored);
}

// Takes files from input to output. Each lane holds one image, so memory follows the cores.
class Conveyor {
 public:
  Conveyor(const EqualizeCommand& command, std::size_t files)
      : command_(command),
        method_(method_of(command)),
        lanes_(command.mine ? 1 : std::clamp<std::size_t>(files, 1, usable_cores())),
        threads_(usable_cores() / lanes_),
        engine_(command.mine ? "cpu" : command.on, method_, {files, lanes_}) {
    if (command.mine) own_.emplace(choose_machine(command.on));
  }

  Size run(const Task& task) {
    Image image = read_image(task.input);
    try {
      equalize(image);
    } catch (const Error& error) {
      throw InputError("cannot equalize {}: {}", task.input, error.what());
    }
    save(task.output, image, {threads_, command_.flatten});
    return image.size;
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

}  // namespace

int run_equalize(const EqualizeCommand& command) {
  // Freed buffers are kept for the next file: the kernel would have to clear new ones.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  const Tasks tasks = plan_tasks(command);
  Conveyor conveyor(command, tasks.files.size());
  if (!tasks.into_folder) {
    const Size size = conveyor.run(tasks.files[0]);
    fmt::print("Wrote {}: {}, equalized {}", command.output, to_string(size), conveyor.where());
    return 0;
  }
  const std::vector<std::string> failures = run_all(tasks.files, conveyor);
  for (const auto* problems : {&tasks.problems, &failures}) {
    for (const std::string& problem : *problems) fmt::print(stderr, "histeq: {}\n", problem);
  }
  const std::size_t written = tasks.files.size() - failures.size();
  fmt::print("Wrote {} of {} image{} to {}{}", with_commas(written),
             with_commas(tasks.files.size()), tasks.files.size() == 1 ? "" : "s", command.output,
             written == 0 ? ".\n" : ", equalized " + conveyor.where());
  return failures.empty() && tasks.problems.empty() ? 0 : kBadInput;
}

}  // namespace histeq
