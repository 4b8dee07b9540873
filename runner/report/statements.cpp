#include "runner/report/statements.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "runner/report/markdown.hpp"

namespace histeq::report {
namespace {

using Both = std::pair<const Measurement*, const Measurement*>;

// A tag's arguments, and what they mean.
class Call : public Scope {
 public:
  Call(const Scope& scope, std::span<const std::string> tag) : Scope(scope), tag_(tag) {}

  [[nodiscard]] const std::string& word(std::size_t index) const {
    if (index >= tag_.size()) throw InputError("'{}' needs more arguments", tag_[0]);
    return tag_[index];
  }
  [[nodiscard]] std::span<const std::string> arguments() const { return tag_.subspan(1); }
  [[nodiscard]] Query asked(std::size_t index) const { return query(word(index)); }
  [[nodiscard]] const Measurement* entry(std::size_t index) const {
    return report_data.timed(asked(index));
  }
  // Both entries, or neither if `any_input` has led them to different inputs.
  [[nodiscard]] Both both() const {
    const Measurement* a = entry(1);
    const Measurement* b = entry(2);
    if (a == nullptr || b == nullptr) return {};
    const bool drifted =
        (asked(1).any_input || asked(2).any_input) && (a->size != b->size || a->scene != b->scene);
    return drifted ? Both() : Both(a, b);
  }
  [[nodiscard]] std::string missing() const { return words.say("missing_number"); }

  [[nodiscard]] std::string name(std::size_t index) const {
    const std::vector<std::string> subjects = asked(index).subjects;
    const Measurement* found = entry(index);
    if (found == nullptr && subjects.size() != 1) return missing();
    const std::string& subject = found == nullptr ? subjects[0] : found->subject;
    Label label = label_of(subject, *this);
    if (words.text.contains("names." + subject)) label = {"", words.text.at("names." + subject)};
    const bool is_part = found != nullptr && found->variant == "whole";
    return is_part ? words.say("whole_with", {label.markdown()}) : label.markdown();
  }

  template <class Show>
  [[nodiscard]] std::string about(Show show) const {
    const Measurement* found = entry(1);
    return found == nullptr ? missing() : show(*found);
  }

  template <class Show>
  [[nodiscard]] std::string about_ratio(Show show) const {
    const auto [a, b] = both();
    return a == nullptr ? missing() : show(a->time() / b->time());
  }

  [[nodiscard]] std::string fact(bool own, std::string (*show)(std::string_view)) const {
    const std::string value = report_data.file(own).fact(word(1));
    return value.empty() ? missing() : show(value);
  }

  // The stages of the query that the report's own file has, or lacks, a verified result for.
  [[nodiscard]] std::vector<std::string> stages(bool measured) const {
    std::vector<std::string> names;
    for (const std::string& subject : asked(1).subjects) {
      const Measurement* found =
          report_data.find({.subjects = {subject}, .any_input = true, .own = true});
      if (report_data.stage(subject) != nullptr &&
          (found != nullptr && found->error.empty()) == measured)
        names.push_back(label_of(subject, *this).markdown());
    }
    return names;
  }

 private:
  std::span<const std::string> tag_;
};

bool is_faster(const Measurement* a, const Measurement* b) {
  return a != nullptr && b != nullptr && a->time() < b->time() && differs(*a, *b, kWithinARun);
}

std::string incomparable(const Call& call) {
  if (call.entry(1) == nullptr && call.asked(1).subjects.size() != 1)
    return call.words.say("no_stage");
  return call.words.say("incomparable", {call.name(1), call.name(2)});
}

std::string compare(const Call& call) {
  const auto [a, b] = call.both();
  if (a == nullptr) return incomparable(call);
  const auto [least, most] = std::minmax({a->time(), b->time()});
  return call.words.say(is_faster(a, b)   ? "faster"
                        : is_faster(b, a) ? "slower"
                                          : "level",
                        {call.name(1), call.name(2), format_duration(a->time()),
                         format_duration(b->time()), format_number(most / least)});
}

// From which measured size up the first stays ahead of the second.
std::string wins(const Call& call) {
  std::map<std::size_t, std::pair<Size, bool>> ahead;
  // Of several subjects, the one that the sentence names.
  const Measurement* named = call.entry(1);
  const Query first_query =
      named == nullptr ? call.asked(1) : call.asked(1).with({{named->subject}});
  for (const Measurement* entry : call.report_data.matches(first_query)) {
    const Measurement* a = call.report_data.timed(first_query.with({.size = entry->size}));
    const Measurement* b = call.report_data.timed(call.asked(2).with({.size = entry->size}));
    if (a != nullptr && b != nullptr) ahead[entry->size.pixels()] = {entry->size, is_faster(a, b)};
  }
  if (ahead.empty()) return incomparable(call);
  auto first = ahead.end();
  while (first != ahead.begin() && std::prev(first)->second.second) --first;
  const bool ever = std::ranges::any_of(ahead, [](auto& size) { return size.second.second; });
  const char* phrase = first == ahead.begin() ? "wins_always"
                       : first != ahead.end() ? "wins_from"
                       : ever                 ? "wins_not_last"
                                              : "wins_never";
  const Size size = (first == ahead.end() ? std::prev(first) : first)->second.first;
  return call.words.say(phrase, {call.name(1), call.name(2), format_size(size)});
}

std::string repay(const Call& call) {
  return call.about([&](const Measurement& entry) {
    const auto& all = call.report_data.file(false).frames_to_repay;
    const auto found = all.find(entry.subject);
    if (found == all.end()) return call.missing();
    const std::optional<std::uint64_t>& frames = found->second;
    return frames ? call.words.say("repaid", {with_commas(*frames)})
                  : call.words.say("never_repaid");
  });
}

// Whether any of the subjects was timed at several block sizes.
bool is_swept(const Call& call) {
  std::map<std::string, unsigned> blocks;
  return std::ranges::any_of(
      call.report_data.matches(call.asked(1)), [&](const Measurement* entry) {
        return entry->timed() &&
               blocks.emplace(entry->subject, entry->block).first->second != entry->block;
      });
}

// clang-format off
const std::map<std::string, std::string (*)(const Call&)>& statements() {
  using Entry = const Measurement&;
  static const std::map<std::string, std::string (*)(const Call&)> all{
      {"time", [](const Call& c) { return c.about([](Entry e) { return format_duration(e.time()); }); }},
      {"block", [](const Call& c) { return c.about([](Entry e) { return std::to_string(e.block); }); }},
      {"size", [](const Call& c) { return c.about([](Entry e) { return format_size(e.size); }); }},
      {"name", [](const Call& c) { return c.name(1); }},
      {"ratio", [](const Call& c) { return c.about_ratio([](double r) { return format_number(r) + "×"; }); }},
      {"compare", compare},
      {"wins", wins},
      {"repay", repay},
      {"main_size", [](const Call& c) { return format_size(c.report_data.main_size()); }},
      {"main_scene", [](const Call& c) { return as_code(c.report_data.main_scene(false)); }},
      {"fact", [](const Call& c) { return c.fact(false, escaped); }},
      {"fact_code", [](const Call& c) { return c.fact(false, as_code); }},
      {"own", [](const Call& c) { return c.fact(true, escaped); }},
      {"own_code", [](const Call& c) { return c.fact(true, as_code); }},
      {"seed", [](const Call& c) { return c.report_data.file(true).fact("seed"); }},
      {"date", [](const Call& c) { return escaped(fmt::format("{:.10}", c.report_data.file(true).fact("date"))); }},
      {"count_measured", [](const Call& c) { return std::to_string(c.stages(true).size()); }},
      {"count_stages", [](const Call& c) { return std::to_string(c.stages(true).size() + c.stages(false).size()); }},
      {"list_missing", [](const Call& c) { return fmt::to_string(fmt::join(c.stages(false), c.words.say("comma"))); }},
      {"notice", [](const Call& c) { return c.report_data.borrowed() ? c.words.say("notice", {escaped(c.report_data.file(false).fact("gpu"))}) : ""; }},
  };
  return all;
}

const std::map<std::string, bool (*)(const Call&)>& conditions() {
  static const std::map<std::string, bool (*)(const Call&)> all{
      {"has", [](const Call& c) { return std::ranges::all_of(c.arguments(), [&](auto& text) { return c.report_data.timed(c.query(text)) != nullptr; }); }},
      {"faster", [](const Call& c) { return std::apply(is_faster, c.both()); }},
      {"swept", is_swept},
      {"unfinished", [](const Call& c) { return !c.stages(false).empty(); }},
      {"course", [](const Call& c) { return c.stages(true).size() + c.stages(false).size() > 0; }},
      {"borrowed", [](const Call& c) { return c.report_data.borrowed(); }},
      {"solutions", [](const Call& c) { return c.report_data.file(true).fact("files") == "solutions"; }},
  };
  return all;
}
// clang-format on

template <class Table>
auto evaluate(const Table& table, const char* what, std::span<const std::string> tag,
              const Scope& scope) {
  const auto found = tag.empty() ? table.end() : table.find(tag[0]);
  if (found == table.end())
    throw InputError("there is no {} '{}'", what, tag.empty() ? "" : tag[0]);
  return found->second(Call(scope, tag));
}

}  // namespace

std::string state(std::span<const std::string> tag, const Scope& scope) {
  return evaluate(statements(), "tag", tag, scope);
}

bool holds(std::span<const std::string> condition, const Scope& scope) {
  return evaluate(conditions(), "condition", condition, scope);
}

}  // namespace histeq::report
