#include "runner/grade/reading.hpp"

#include <fmt/core.h>

#include <regex>

#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "runner/grade/html.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMostShownBytes = std::size_t{64} << 10;
constexpr std::size_t kMostQuestions = 99;

std::string shown(const std::string& text) {
  const std::size_t begin = std::min(text.find_first_not_of('\n'), text.size());
  const std::string inner = text.substr(begin, text.find_last_not_of('\n') + 1 - begin);
  return fmt::format("<pre>{}{}</pre>", html_text(printable(inner.substr(0, kMostShownBytes))),
                     inner.size() > kMostShownBytes ? "\n[The rest is in the hand-in.]" : "");
}

std::vector<std::string> questions_of(const Lab& lab) {
  const std::string handout = read_if_there(kit::root() / "labs" / lab.name / "README.md");
  const std::size_t begin = std::min(handout.find("\n## Questions"), handout.size());
  return split_answers(handout.substr(begin, handout.find("\n## ", begin + 1) - begin),
                       kMostQuestions);
}

std::string answers_of(const Grade& grade, const std::vector<std::string>& questions,
                       const std::vector<std::string>& model, const GradingFolder& folder) {
  if (!grade.answers_file) return "<p>No answers.md was handed in.</p>\n";
  const HandedFile& file = *grade.answers_file;
  const std::string name = html_text(printable(file.path.string()));
  if (!file.problem.empty() || is_document(file.path))
    return fmt::format("<p>{} cannot be shown here: open it from the download.</p>\n", name);
  const std::vector<std::string> answers =
      split_answers(folder.kept(file.contents), questions.size() - 1);
  std::string text;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (i == 0 && answers[0].find_first_not_of(" \n") == std::string::npos) continue;
    text += fmt::format("<tr><td colspan=2><em>{}</em>\n<tr><td>{}<td>{}\n",
                        i == 0 ? "Before the first question" : html_text(questions[i]),
                        answers[i].empty() ? "No answer has this number." : shown(answers[i]),
                        i == 0 ? "" : shown(model[i]));
  }
  return fmt::format("<table><tr><th>{}<th>Model answer\n{}</table>\n", name, text);
}

std::string sources_of(const Grade& grade, const GradingFolder& folder) {
  std::string text;
  for (const StageGrade& stage : grade.stages) {
    if (!stage.choice.submission || stage.choice.is_starter) continue;
    text += fmt::format("<h3>{}: {}, from {}</h3>\n", stage.stage->name, spaced(stage.status),
                        html_text(stage.choice.file));
    for (const auto& [path, contents] : stage.choice.submission->files)
      text +=
          fmt::format("<p>{}</p>{}\n", html_text(printable(path)), shown(folder.kept(contents)));
  }
  return text;
}

}  // namespace

std::vector<std::string> split_answers(std::string_view text, std::size_t questions) {
  static const std::regex numbered(
      R"(^ ?((?:#+ *)?[*_]*(?:(?:question|answer|q|a) *)?\(?)(\d{1,2})(?:[.):*_](?!\d)|．|、|：|\s*$|( )))",
      std::regex::icase);
  std::vector<std::string> parts(questions + 1);
  std::size_t current = 0;
  std::string style;
  bool is_code = false;
  for (const std::string& line : split_lines(text)) {
    is_code ^= line.starts_with("```");
    const std::string start = line.substr(0, 40);
    // A list inside an answer is numbered in another style, or starts again from 1.
    if (std::smatch mark; !is_code && std::regex_search(start, mark, numbered)) {
      const std::size_t number = std::stoul(mark[2]);
      const bool is_prose = mark[3].matched && mark.length(1) == 0;
      if (!is_prose && number > current && number <= questions &&
          (current == 0 || mark[1] == style)) {
        current = number;
        style = mark[1];
      }
    }
    parts[current] += line + "\n";
  }
  return parts;
}

std::string reading_page(const std::vector<Grade>& grades, const Lab& lab,
                         const GradingFolder& folder) {
  std::vector<std::string> questions = questions_of(lab);
  std::vector<std::string> model = split_answers(
      read_if_there(kit::root() / "solutions" / lab.name / "answers.md"), kMostQuestions);
  while (questions.size() > 1 && questions.back().empty() && model[questions.size() - 1].empty())
    questions.pop_back();
  std::string body = "<p>This page shows the model answers, so it is not for students.</p>\n";
  for (const Grade& grade : grades) {
    body += fmt::format(
        "<details open><summary><strong>{}</strong>: {}</summary>\n{}{}</details><hr>\n",
        html_text(grade.label), grade.total().fraction(),
        grade.is_carried_over || !grade.refusal.empty()
            ? "<p>The files were not read.</p>\n"
            : answers_of(grade, questions, model, folder),
        sources_of(grade, folder));
  }
  return html::page(html_text(lab.name) + ": answers and code", body);
}

}  // namespace histeq::grade
