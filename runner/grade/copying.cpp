#include "runner/grade/copying.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/kit.hpp"
#include "common/base/text.hpp"
#include "common/stage/compiler.hpp"
#include "runner/grade/pages.hpp"

namespace histeq::grade {
namespace {

constexpr std::size_t kMostAlikeNamed = 5;

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

// What an author cannot rename.
bool is_fixed_word(std::string_view word) {
  static const std::set<std::string_view> words{
      "auto",      "bool",     "break",    "case",     "char",      "class",  "const",
      "constexpr", "continue", "do",       "double",   "else",      "enum",   "extern",
      "false",     "float",    "for",      "if",       "int",       "long",   "namespace",
      "nullptr",   "return",   "short",    "sizeof",   "static",    "struct", "switch",
      "template",  "true",     "union",    "unsigned", "using",     "void",   "volatile",
      "while",     "blockDim", "blockIdx", "gridDim",  "threadIdx", "min",    "max"};
  const auto begins = [&](const char* start) { return word.starts_with(start); };
  return words.contains(word) || std::isdigit(static_cast<unsigned char>(word[0])) != 0 ||
         std::ranges::any_of(std::array{"__", "atomic", "cuda", "uint"}, begins);
}

// How much of `text` is its first token, comment, or line that says nothing of the algorithm.
std::pair<std::size_t, bool> next_token(std::string_view text) {
  const auto through = [&](std::string_view end, std::size_t from) {
    return std::min(text.find(end, from), text.size() - std::min(end.size(), text.size())) +
           end.size();
  };
  for (const char* start : {"//", "#include", "#pragma once", "#define HISTEQ_FUNCTION"}) {
    if (text.starts_with(start)) return {through("\n", 0), false};
  }
  if (text.starts_with("/*")) return {through("*/", 2), false};
  std::size_t size = 1;
  if (text[0] == '"') {
    while (size < text.size() && text[size] != '"' && text[size] != '\n')
      size += text[size] == '\\' ? 2 : 1;
    return {std::min(size + 1, text.size()), true};
  }
  while (is_in_word(text[0]) && size < text.size() && is_in_word(text[size])) ++size;
  return {size, std::isspace(static_cast<unsigned char>(text[0])) == 0 && text[0] != '\\'};
}

// Of a file with its headers, whatever those are called.
std::string shape_of(const std::vector<std::string>& sources) {
  std::multiset<std::string> digests;
  for (const std::string& source : sources) {
    if (const std::string skeleton = skeleton_of(source); !skeleton.empty())
      digests.insert(digest(skeleton));
  }
  return fmt::format("{}", fmt::join(digests, ""));
}

std::vector<std::string> sources_in(const Submission& submission, const GradingFolder& folder) {
  std::vector<std::string> sources;
  for (const auto& [path, contents] : submission.files) sources.push_back(folder.kept(contents));
  return sources;
}

std::vector<std::string> sources_in(const fs::path& file) {
  std::vector<std::string> sources;
  for (const fs::path& part : source_files(file)) sources.push_back(read_file(part));
  return sources;
}

struct Author {
  const Grade* grade;  // Null for the kit.
  std::string file;
};

std::string likeness(const Grade& grade, const std::string& file,
                     const std::vector<Author>& authors) {
  std::vector<std::string> others;
  for (const Author& other : authors) {
    if (others.size() == kMostAlikeNamed) break;
    if (other.grade == &grade && other.file == file) continue;
    others.push_back(other.grade == nullptr ? other.file
                     : other.grade == &grade
                         ? "their own " + other.file
                         : fmt::format("{}'s {}", other.grade->label, other.file));
  }
  const std::size_t more = authors.size() - 1 - others.size();
  return fmt::format("{} equals {}{}", file, fmt::join(others, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

std::string skeleton_of(std::string_view source) {
  std::string skeleton;
  while (!source.empty()) {
    const auto [size, counts] = next_token(source);
    const std::string_view token = source.substr(0, size);
    source.remove_prefix(token.size());
    if (!counts) continue;
    const bool is_authors = token[0] == '"' || (is_in_word(token[0]) && !is_fixed_word(token));
    skeleton.append(is_authors ? "name" : token) += ' ';
  }
  return skeleton;
}

void find_likenesses(std::vector<Grade>& grades, const Lab& lab, const GradingFolder& folder) {
  std::map<std::string, std::vector<Author>> authors;
  std::set<std::string> unworked{""};
  for (const Stage& stage : select_stages(read_course(), "")) {
    if (fs::exists(stage.file(true)))
      authors[shape_of(sources_in(stage.file(true)))].push_back(
          {nullptr, "the solution of " + stage.short_id()});
  }
  std::error_code no_peers;
  for (const fs::path& file :
       fs::recursive_directory_iterator(kit::home() / "benchmarks/peers", no_peers)) {
    if (fs::is_regular_file(file))
      authors[shape_of(sources_in(file))].push_back(
          {nullptr, file.lexically_relative(kit::home())});
  }
  for (const Stage& stage : lab.stages) {
    const std::vector<std::string> starter = sources_in(stage.file(false));
    unworked.insert(shape_of(starter));
    // The first thing that a student does is to delete this call.
    if (starter.size() == 1)
      unworked.insert(shape_of({replace_all(starter[0], "histeq::not_started();", "")}));
  }
  std::map<const StageGrade*, std::string> shapes;
  for (const Grade& grade : grades) {
    for (const StageGrade& stage : grade.stages) {
      const std::string shape =
          stage.choice.submission ? shape_of(sources_in(*stage.choice.submission, folder)) : "";
      if (!unworked.contains(shape))
        authors[shapes[&stage] = shape].push_back({&grade, stage.stage->name});
    }
  }
  for (Grade& grade : grades) {
    for (const StageGrade& stage : grade.stages) {
      if (shapes.contains(&stage) && authors[shapes[&stage]].size() > 1)
        grade.likenesses.push_back(likeness(grade, stage.stage->name, authors[shapes[&stage]]));
    }
  }
}

// Named .cpp, since the tools pick files by their extensions.
void publish_for_similarity_tools(const std::vector<Grade>& grades, const Lab& lab,
                                  const GradingFolder& folder, OutputFolder& results) {
  std::set<std::string> names;
  const auto write = [&](const std::string& place, const Stage& stage,
                         const std::vector<std::string>& sources) {
    results.write(*names.insert(fmt::format("similarity/{}/{}.cpp", place, stage.name)).first,
                  fmt::format("{}", fmt::join(sources, "\n")));
  };
  for (const Stage& stage : lab.stages) write("base", stage, sources_in(stage.file(false)));
  const std::vector<std::string> stems = file_stems(grades);
  for (std::size_t i = 0; i < grades.size(); ++i) {
    for (const StageGrade& stage : grades[i].stages) {
      if (stage.choice.submission && !stage.choice.is_starter)
        write("students/" + stems[i], *stage.stage, sources_in(*stage.choice.submission, folder));
    }
  }
  results.remove_others("similarity", names);
}

}  // namespace histeq::grade
