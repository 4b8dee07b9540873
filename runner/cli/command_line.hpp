// What every command's options are parsed with. Only main.cpp includes this folder, because
// CLI11 is slow to compile.
#pragma once

#include <CLI/CLI.hpp>

#include "runner/commands/commands.hpp"

namespace histeq::cli {

inline constexpr int kBadUsage = 2;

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

inline void add_selection(CLI::App& command, Selection& selection) {
  command.add_option("stages", selection.stages, "LAB or LAB/STAGE; a lab's number will do");
  CLI::Option* solutions =
      command.add_flag("--solutions", selection.solutions, "Use solutions/ in place of labs/");
  command.add_option("--file", selection.file, "Use this file as the stage")->excludes(solutions);
}

}  // namespace histeq::cli
