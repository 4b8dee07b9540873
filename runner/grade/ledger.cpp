#include "runner/grade/ledger.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "runner/grade/tables.hpp"

namespace histeq::grade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, name, id, platform)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HandedFile, path, upload, modified, contents, problem, attempt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HandIn, student, is_late, files, refusal, origin, handed_in)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attempt, hand_in, download)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Policy, lab, stages, best, required, late_penalty, late_per_day,
                                   due)

void to_json(nlohmann::json& json, const Lateness& late) {
  json = {{"is_late", late.is_late}, {"doubt", late.doubt}};
  if (late.days) json["days"] = *late.days;
}

void from_json(const nlohmann::json& json, Lateness& late) {
  late = {json.at("is_late"), std::nullopt, json.at("doubt")};
  if (json.contains("days")) late.days = json["days"].get<double>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ledger, policy, attempts, lateness, written, maxima)

namespace {

constexpr const char* kLedgerFile = "class.json";
constexpr const char* kEarlierGrades = "earlier-grades.json";

// Not by dates, which each download and each copy gives afresh.
auto work_of(const HandIn& hand_in) {
  std::set<std::tuple<fs::path, std::uint64_t, std::int64_t, std::string>> files;
  for (const HandedFile& file : hand_in.files)
    files.emplace(file.path, file.upload, file.attempt, file.contents);
  return std::tuple(files, hand_in.refusal, hand_in.is_late);
}

// Canvas and Brightspace give an order of their own. Elsewhere all are equal.
auto platforms_order(const Attempt& attempt) {
  const HandIn& hand_in = attempt.hand_in;
  return std::pair(hand_in.handed_in, read_label(hand_in.origin, hand_in.student.platform).upload);
}

}  // namespace

Ledger Ledger::load(const GradingFolder& folder) try {
  const fs::path file = folder.state() / kLedgerFile;
  if (fs::exists(file)) return nlohmann::json::parse(read_file(file));
  if (const fs::path grades = folder.path() / "grades.json"; fs::exists(grades))
    write_file(folder.state() / kEarlierGrades, read_file(grades));
  return {.policy = {.lab = folder.lab()}};
} catch (const nlohmann::json::exception& error) {
  throw InputError("{} is damaged: {}", display(folder.state() / kLedgerFile), error.what());
}

void Ledger::save(const GradingFolder& folder) const {
  write_file(folder.state() / kLedgerFile, json_text(nlohmann::json(*this)) + "\n");
}

void Ledger::add(std::vector<HandIn> hand_ins, const fs::path& download) {
  const std::string source = fs::canonical(download);
  for (HandIn& hand_in : hand_ins) {
    std::vector<Attempt>& own = attempts[hand_in.student];
    const auto work = work_of(hand_in);
    const auto is_same = [&](const Attempt& known) { return work_of(known.hand_in) == work; };
    if (fs::is_directory(download)) {
      std::erase_if(
          own, [&](const Attempt& known) { return known.download == source && !is_same(known); });
    }
    if (std::ranges::any_of(own, is_same)) continue;
    // Every student's zip file from `submit` has the same name.
    if (!own.empty() && own.back().download != source &&
        hand_in.student.name.starts_with("submission-"))
      throw InputError("cannot tell whose work {} is: name it after its student", hand_in.origin);
    lateness.erase(hand_in.student);
    own.push_back({std::move(hand_in), source});
    std::ranges::stable_sort(own, {}, platforms_order);
  }
}

std::vector<HandIn> Ledger::hand_ins() const {
  std::vector<HandIn> merged;
  for (const auto& [student, own] : attempts) {
    HandIn& all = merged.emplace_back(own.back().hand_in);
    all.files.clear();
    for (std::size_t i = 0; i < own.size() && all.refusal.empty(); ++i) {
      for (HandedFile file : own[i].hand_in.files) {
        if (file.attempt == 0) file.attempt = static_cast<std::int64_t>(i);
        all.files.push_back(std::move(file));
      }
    }
  }
  return merged;
}

std::vector<fs::path> Ledger::downloads() const {
  std::set<fs::path> paths;
  for (const auto& [student, own] : attempts) {
    for (const Attempt& attempt : own) paths.insert(attempt.download);
  }
  return {paths.begin(), paths.end()};
}

std::vector<Grade> Ledger::carried_over(const GradingFolder& folder, const Lab& lab) const {
  std::vector<Grade> grades = grades_in(folder.state() / kEarlierGrades, lab);
  std::set<Student> present;
  for (const auto& [student, own] : attempts) present.insert({student.name, student.id});
  // An earlier release took each of Brightspace's names, whole, for a student.
  std::erase_if(grades, [&](const Grade& grade) {
    return present.contains(grade.student) ||
           attempts.contains(read_label(grade.student.name, Platform::brightspace).student);
  });
  return grades;
}

void Ledger::forget_class(const GradingFolder& folder) {
  attempts.clear();
  fs::remove(folder.state() / kEarlierGrades);
}

}  // namespace histeq::grade
