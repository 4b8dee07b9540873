#include "runner/check/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "common/base/terminal.hpp"
#include "common/base/text.hpp"

namespace histeq {
namespace {

using Json = nlohmann::ordered_json;
constexpr std::size_t kMostLines = 30;

std::string first_lines(const std::string& text) {
  const std::vector<std::string> lines = split_lines(text);
  std::string kept;
  for (std::size_t i = 0; i < std::min(lines.size(), kMostLines); ++i)
    kept += fmt::format("{:.300}\n", lines[i]);
  return lines.size() > kMostLines ? kept + "(and more)\n" : kept;
}

std::string quote(const Place& place) {
  if (place.line == 0 || !fs::is_regular_file(place.file)) return "";
  const std::vector<std::string> lines = split_lines(read_file(place.file));
  if (place.line > lines.size()) return "";
  const std::string& line = lines[place.line - 1];
  return fmt::format("{:5} | {}\n", place.line,
                     line.substr(std::min(line.size(), line.find_first_not_of(" \t"))));
}

std::string where(const Place& place) {
  return place.line == 0 ? "" : fmt::format("{}:{}: ", display(place.file), place.line);
}

std::string headline(const Verdict& verdict) {
  const Style style = verdict.status == Status::passed ? Style::green
                      : verdict.status == Status::not_started || verdict.status == Status::unchecked
                          ? Style::yellow
                          : Style::red;
  std::string note;
  if (verdict.status == Status::passed)
    note = fmt::format("{} {} on {}", verdict.runs, verdict.runs == 1 ? "run" : "runs",
                       verdict.ran_on);
  if (verdict.status == Status::not_started) note = "edit " + display(verdict.source);
  return fmt::format("{} {:<29}{}\n",
                     styled(style, fmt::format("{:<15}", spaced(to_string(verdict.status)))),
                     verdict.stage.id(), styled(Style::dim, note));
}

Json to_json(const Place& place) {
  return place.line == 0 ? Json() : Json{{"file", display(place.file)}, {"line", place.line}};
}

}  // namespace

std::string spaced(std::string_view name) { return replace_all(name, "_", " "); }

const char* to_string(Status status) {
  constexpr std::array kNames{"passed",    "not_started",     "compile_error", "wrong_answer",
                              "unsafe",    "wrong_technique", "cuda_error",    "crashed",
                              "timed_out", "unchecked"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string to_text(const Finding& finding) {
  return fmt::format("{}\n{}{}{}",
                     styled(Style::bold, where(finding.place) + spaced(finding.name())),
                     indented(finding.message, 2), quote(finding.place),
                     finding.other == finding.place ? "" : quote(finding.other));
}

std::string to_text(const Verdict& verdict) {
  std::string body;
  if (verdict.status != Status::not_started) body += first_lines(verdict.warnings);
  if (!verdict.failing_case.empty()) {
    body += fmt::format("Failing case: {} with launch.block_size = {}{}, on {}.\n",
                        verdict.failing_case, verdict.failing_block,
                        verdict.on_second_call ? ", called again with other content" : "",
                        verdict.ran_on);
  }
  for (const Finding& finding : verdict.findings) body += to_text(finding);
  if (verdict.clue) body += to_text(*verdict.clue);
  body += first_lines(verdict.detail);
  if (!verdict.output.empty())
    body +=
        "It printed:\n" +
        indented(verdict.failing_case.empty() ? verdict.output : first_lines(verdict.output), 2);
  if (!verdict.cause.empty()) body += styled(Style::bold, "Likely cause: ") + verdict.cause + "\n";
  if (!verdict.repeat.empty()) body += styled(Style::bold, "Repeat it: ") + verdict.repeat + "\n";
  return headline(verdict) + (body.empty() ? "" : indented(body, 2) + "\n");
}

std::string to_json(const std::vector<Verdict>& verdicts) {
  Json stages = Json::array();
  for (const Verdict& verdict : verdicts) {
    Json findings = Json::array();
    for (const Finding& finding : verdict.findings) {
      findings.push_back({{"kind", finding.name()},
                          {"at", to_json(finding.place)},
                          {"other", to_json(finding.other)},
                          {"message", finding.message}});
    }
    std::string clue;
    if (const std::optional<Finding>& given = verdict.clue)
      clue = where(given->place) + given->message + "\n";
    stages.push_back({{"stage", verdict.stage.id()},
                      {"file", display(verdict.source)},
                      {"status", to_string(verdict.status)},
                      {"runs", verdict.runs},
                      {"on", verdict.ran_on},
                      {"case", verdict.failing_case},
                      {"block", verdict.failing_block},
                      {"findings", findings},
                      {"detail", clue + verdict.detail},
                      {"cause", verdict.cause},
                      {"output", verdict.output},
                      {"warnings", verdict.warnings},
                      {"repeat", verdict.repeat}});
  }
  const Json all{{"format", 1}, {"passed", exit_status(verdicts) == 0}, {"stages", stages}};
  return json_text(all, 2) + "\n";
}

int exit_status(const std::vector<Verdict>& verdicts) {
  const auto passed = std::ranges::count(verdicts, Status::passed, &Verdict::status);
  const auto unchecked = std::ranges::count(verdicts, Status::unchecked, &Verdict::status);
  return passed + unchecked < std::ssize(verdicts) ? 1 : unchecked > 0 ? 2 : 0;
}

}  // namespace histeq
