#include <CLI/CLI.hpp>

#include "common/base/errors.hpp"
#include "runner/commands/commands.hpp"

namespace histeq {
namespace {

constexpr int kBadUsage = 2;

// Gives each command options of its own, and runs the one that is named.
class CommandLine {
 public:
  CommandLine() { app_.require_subcommand(0, 1); }

  template <class Options>
  std::pair<CLI::App&, Options&> add(const char* name, const char* purpose,
                                     int (*run)(const Options&)) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app_.add_subcommand(name, purpose);
    command->callback([this, options, run] { status_ = run(*options); });
    return {*command, *options};
  }

  int run(int count, char** words) {
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kBadUsage;
    }
    return app_.get_subcommands().empty() ? run_overview() : status_;
  }

 private:
  CLI::App app_{
      "A CUDA course in one algorithm. With no command, shows your progress.\n`histeq test` runs "
      "the kit's own tests.",
      "histeq"};
  int status_ = 0;
};

void add_selection(CLI::App& command, Selection& selection, bool takes_file) {
  command.add_option("stages", selection.stages, "LAB or LAB/STAGE, as in 02 or 02/shared");
  CLI::Option* solutions =
      command.add_flag("--solutions", selection.solutions, "Use solutions/ in place of labs/");
  if (takes_file)
    command.add_option("--file", selection.file, "Use this file as the stage")->excludes(solutions);
}

void add_check(CommandLine& line) {
  auto [command, options] =
      line.add("check", "Check stages: answers, safety and technique", run_check);
  add_selection(command, options.selection, true);
  command.add_option("--on", options.on, "Where answers are checked")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  command.add_flag("--json", options.json, "Print JSON");
  command.add_flag("--sanitize", options.sanitize, "Also run compute-sanitizer's four tools");
  command.add_option("--case", options.only_case,
                     "Run one case, as in 257x1/noise, and show what it prints");
  command.add_option("--block", options.only_block, "Run one block size");
  command.add_option("--seed", options.seed, "Make other cases");
  command.add_option("--timeout", options.timeout, "Seconds that one call may take")
      ->check(CLI::Range(0.1, 86400.0));
}

void add_profile(CommandLine& line) {
  auto [command, options] =
      line.add("profile", "Count what each line of a stage does, in the simulator", run_profile);
  add_selection(command, options.selection, true);
  command.get_option("stages")->required();
  command.add_option("--case", options.only_case, "The input, as in 640x360/photo");
  command.add_option("--block", options.block, "The block size");
  command.add_flag("--json", options.json, "Print JSON");
}

void add_bench(CommandLine& line, std::string typed) {
  auto [command, options] =
      line.add("bench", "Measure stages across sizes, blocks and scenes", run_bench);
  options.typed = std::move(typed);
  add_selection(command, options.selection, false);
  command.add_option("--sizes", options.sizes, "As in 1920x1080,3840x2160")->delimiter(',');
  command.add_option("--blocks", options.blocks, "As in 128,256")->delimiter(',');
  command.add_option("--scenes", options.scenes, "Some of photo,noise,flat")->delimiter(',');
  command.add_option("--images", options.images, "Your own images, in place of the scenes");
  command.add_flag("--full", options.full, "Every block size on every size and scene");
  command.add_option("--seed", options.seed, "Make other scenes");
  command.add_option("-o,--output", options.output, "The JSON file; the CSV goes beside it");
}

void add_demo(CommandLine& line) {
  auto [command, options] =
      line.add("demo", "Run the ladder of equalizers, and draw before and after", run_demo);
  command.add_option("image", options.image, "Your own image, in place of the landscape");
  command.add_option("-o,--output", options.output, "The folder for the pictures")
      ->capture_default_str();
}

void add_equalize(CommandLine& line) {
  auto [command, options] = line.add("equalize", "Equalize an image file", run_equalize);
  command.add_option("input", options.input, "PNG, JPEG, BMP, PGM or PPM")->required();
  command.add_option("-o,--output", options.output, "The PNG file to write")->required();
  command.add_flag("--gray", options.gray, "Convert to gray first");
  command.add_flag("--mine", options.mine, "Use your own stages that pass");
  command.add_option("--on", options.on, "Where it runs")
      ->check(CLI::IsMember({"auto", "gpu", "cpu"}));
}

void add_guidance(CommandLine& line) {
  auto [watch, watching] =
      line.add("watch", "Check each stage as it is saved, and move on when it passes", run_watch);
  watch.add_option("stages", watching.selection.stages,
                   "LAB or LAB/STAGE; by default the whole course");
  watch.add_option("--on", watching.on, "Where answers are checked")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  auto [hint, hinted] = line.add("hint", "Show one more hint", run_hint);
  hint.add_option("stage", hinted.stages, "LAB/STAGE; by default the next one to do");
  auto [submit, submitted] = line.add("submit", "Pack a lab for handing in", run_submit);
  submit.add_option("lab", submitted.lab, "As in 02")->required();
  submit.add_option("-o,--output", submitted.output, "The zip file to write");
  line.add("doctor", "Examine the toolkit, the driver and the GPU", run_doctor);
}

int run_command_line(int count, char** words) {
  std::string typed = "histeq";
  for (int i = 1; i < count; ++i) typed += " " + shell_word(words[i]);
  CommandLine line;
  add_demo(line);
  add_check(line);
  add_profile(line);
  add_bench(line, typed);
  add_equalize(line);
  add_guidance(line);
  return line.run(count, words);
}

}  // namespace
}  // namespace histeq

int main(int count, char** words) {
  try {
    return histeq::run_command_line(count, words);
  } catch (const std::bad_alloc&) {
    std::fputs("histeq: there is not enough memory for this input\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "histeq: %s\n", error.what());
  }
  return histeq::kBadUsage;
}
