

#include <fmt/ranges.h>

#include "benchmarks/plan.hpp"
#include "benchmarks/record.hpp"
#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "runner/commands/measuring.hpp"
#include "runner/report/changes.hpp"
#include "runner/report/documents.hpp"
#include "runner/report/draft.hpp"
#include "runner/report/figures.hpp"
#include "runner/report/statements.hpp"
#include "runner/report/tags.hpp"
#include "runner/support/output_folder.hpp"

namespace histeq {
namespace {

using namespace report;

Measurements read_measurements(const fs::path& path) {
  return parse_measurements(read_results_text(path), display(path));
}

int compare(const ReportCommand& command) {
  const Changes changes =
      find_changes(read_measurements(command.compare[0]), read_measurements(command.compare[1]));
  fmt::print("A is {}, and B is {}.\n\n{}", command.compare[0], command.compare[1],
             changes.summary);
  if (!command.output.empty()) {
    const fs::path csv = fs::path(command.output) / "comparison.csv";
    write_keeping_earlier(csv, changes.csv);
    fmt::print("Wrote every entry to {}.\n", display(csv));
  }
  return 0;
}

std::string measure(const ReportCommand& command, const std::vector<Lab>& course) {
  const std::vector<Stage> stages = select_stages(course, "");
  const Machine machine = Machine::best();
  const CompiledStages compiled(course, stages, machine, command.solutions);
  return record_sweep(plan_sweep(stages, compiled, machine, {.seed = command.seed}), machine,
                      {command.typed, command.seed, command.solutions}, {.aggregates_only = true})
      .json;
}

ReportData report_data_for(std::vector<Lab> course, Measurements own) {
  const fs::path published = kit::home() / "benchmarks/results/h100.json";
  const bool borrows = own.fact("gpu").empty() && fs::exists(published);
  return {std::move(course), std::move(own),
          borrows ? std::optional(read_measurements(published)) : std::nullopt};
}

void require_programs(std::vector<std::string> programs, const std::string& advice) {
  std::erase_if(programs, [](const std::string& name) { return find_program(name).has_value(); });
  if (!programs.empty())
    throw InputError("the report needs {}, not found on the PATH.{}", fmt::join(programs, ", "),
                     advice);
}

void write_chosen_figures(const std::vector<std::string>& names, const Files& programs,
                          const fs::path& folder) {
  Files chosen;
  for (const std::string& name : names) {
    if (!programs.contains(name)) {
      std::vector<std::string> known;
      for (const auto& [other, program] : programs) known.push_back(other);
      throw InputError("these results have no figure '{}'; there are {}", name,
                       fmt::join(known, ", "));
    }
    chosen[name] = programs.at(name);
  }
  require_programs({"gnuplot"}, "");
  for (const auto& [name, svg] : draw_figures(chosen)) {
    save_file(folder / name, svg);
    fmt::print("Wrote {}.\n", display(folder / name));
  }
}

// Those of earlier runs that this one has none of go, unless they were edited.
void replace_figures(const Files& figures, const fs::path& path, OutputFolder& folder) {
  for (const auto& [name, svg] : figures) folder.write("figures/" + name, svg);
  for (const fs::path& file : files_in(path / "figures", ".svg")) {
    const std::string name = file.filename();
    if (!figures.contains(name) && folder.is_untouched("figures/" + name)) fs::remove(file);
  }
}

void write_report(const ReportData& report_data, const Words& words, const fs::path& path) {
  const fs::path analysis = path / "analysis.md";
  if (!is_taken(analysis))
    write_file(analysis, read_file(template_folder() / words.language / "analysis.md"));
  const Draft draft = write_draft(report_data, words, read_text(analysis));
  OutputFolder folder(path);
  folder.write("report.md", draft.markdown);
  folder.write("results.csv", to_csv(report_data.file(true)));
  require_programs({"gnuplot", "pandoc", "rsvg-convert"},
                   fmt::format("\nThe results are saved. Here or on another machine, finish with\n "
                               " {} report {} -o {} --lang {}",
                               kit::command(), shell_word(display(path / "results.json")),
                               shell_word(display(path)), words.language));
  replace_figures(draw_figures(draft.figures), path, folder);
  for (const auto& [name, document] : make_documents(path, draft)) folder.write(name, document);
}

void print_outcome(const ReportData& report_data, const Words& words, const fs::path& folder) {
  const auto count = [&](const char* tag) {
    return state(std::vector<std::string>{tag, "stages"}, {report_data, words});
  };
  fmt::print("Wrote {} and {}.\n{} of {} stages have results; any others are shown as missing.\n",
             display(folder / "report.html"), display(folder / "report.docx"),
             count("count_measured"), count("count_stages"));
  if (report_data.borrowed()) {
    fmt::print("There was no GPU, so GPU times are the published ones of an {}, and say so.\n",
               report_data.file(false).fact("gpu"));
  }
  fmt::print(
      "Put your name and your analysis in {}, which is never replaced, then run\n  {} report {} -o "
      "{}{}\n",
      display(folder / "analysis.md"), kit::command(), shell_word(display(folder / "results.json")),
      shell_word(display(folder)), words.language == "en" ? "" : " --lang " + words.language);
}

}  // namespace

int run_report(const ReportCommand& command) {
  if (!command.compare.empty()) return compare(command);
  const fs::path folder = command.output.empty() ? "report" : command.output;
  if (fs::exists(folder) && !fs::is_directory(folder))
    throw InputError("-o must name a folder, and {} is a file", display(folder));
  const Words words = read_words(command.language);
  const std::vector<Lab> course = read_course();
  const bool measures = command.results.empty();
  // Before minutes of measuring, find out whether the folder can be written.
  if (measures) const OutputFolder tried(folder);
  const std::string json = measures ? measure(command, course) : read_results_text(command.results);
  const ReportData report_data = report_data_for(
      course, parse_measurements(json, measures ? "the new results" : command.results));
  if (!command.figures.empty()) {
    write_chosen_figures(command.figures, write_draft(report_data, words, "").figures, folder);
    return 0;
  }
  write_keeping_earlier(folder / "results.json", json);
  write_report(report_data, words, folder);
  print_outcome(report_data, words, folder);
  return 0;
}

}  // namespace histeq
