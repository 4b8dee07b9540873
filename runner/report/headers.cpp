#include "runner/report/headers.hpp"

#include <algorithm>
#include <set>

#include "common/base/errors.hpp"
#include "reference/equalize/kinds.hpp"
#include "runner/report/markdown.hpp"

namespace histeq::report {
namespace {

constexpr std::size_t kMostCounts = 4;

// The headers of one line.
class Expander : Scope {
 public:
  Expander(const Scope& scope, Line line, const std::vector<Line>& across, const Query& base)
      : Scope(scope), line_(std::move(line)), across_(across), base_(base) {}

  std::vector<Header> expand() {
    static const std::map<std::string, void (Expander::*)()> rules{
        {"", &Expander::itself},      {"size", &Expander::sizes},   {"block", &Expander::blocks},
        {"scene", &Expander::scenes}, {"stage", &Expander::stages}, {"rung", &Expander::rungs},
        {"count", &Expander::counts}};
    if (!rules.contains(line_.each)) throw InputError("there is no each = \"{}\"", line_.each);
    (this->*rules.at(line_.each))();
    return headers_;
  }

 private:
  void add(Label label, const Query& query, double x = 0) {
    headers_.push_back({std::move(label), line_, query_.with(query), x});
  }

  [[nodiscard]] Label scene_label(const std::string& scene) const {
    return {"", words.get("scenes." + scene, scene)};
  }

  void itself() {
    Label label;
    if (!line_.label.empty()) {
      label.text = words.get("labels." + line_.label, line_.label);
    } else if (line_.show.starts_with("count=")) {
      label.code = line_.show.substr(line_.show.find('=') + 1);
    } else if (!query_.subjects.empty()) {
      label = label_of(query_.subjects.front(), *this);
    } else if (query_.size) {
      label.text = format_size(*query_.size);
    } else if (query_.scene) {
      label = scene_label(*query_.scene);
    }
    add(label, {}, query_.size ? static_cast<double>(query_.size->pixels()) : 0);
  }

  // What was timed for this line's own subjects, or else for any line across.
  [[nodiscard]] std::vector<const Measurement*> measured() const {
    std::vector<Query> queries{base_.with(query_)};
    for (const Line& line : across_) {
      if (query_.subjects.empty())
        queries.push_back(queries[0].with(report_data.parse(line.of, "")));
    }
    std::vector<const Measurement*> entries;
    for (Query& query : queries) {
      if (!query.scene && line_.each != "scene") {
        const Measurement* usual = report_data.find(query);
        query.scene = usual == nullptr ? report_data.main_scene(query.own) : usual->scene;
      }
      std::ranges::copy_if(report_data.matches(query), std::back_inserter(entries),
                           &Measurement::timed);
    }
    return entries;
  }

  void sizes() {
    std::map<std::pair<std::size_t, unsigned>, Size> sizes;
    for (const Measurement* entry : measured())
      sizes[{entry->size.pixels(), entry->size.width}] = entry->size;
    for (const auto& [order, size] : sizes)
      add({"", format_size(size)}, {.size = size}, static_cast<double>(size.pixels()));
  }

  void blocks() {
    std::set<unsigned> blocks;
    for (const Measurement* entry : measured()) blocks.insert(entry->block);
    blocks.erase(0);
    for (const unsigned block : blocks) add({"", std::to_string(block)}, {.block = block}, block);
  }

  void scenes() {
    std::set<std::pair<bool, std::string>> scenes;
    for (const Measurement* entry : measured())
      scenes.emplace(entry->scene != report_data.main_scene(base_.own), entry->scene);
    for (const auto& [order, scene] : scenes) add(scene_label(scene), {.scene = scene});
  }

  void stages() {
    for (const std::string& subject : base_.with(query_).subjects) {
      if (report_data.stage(subject) != nullptr) add(label_of(subject, *this), {{subject}});
    }
  }

  // From the stage that completes the first equalizer.
  void rungs() {
    std::set<std::string> steps;
    for (const Stage& stage : select_stages(report_data.labs(), "")) {
      const bool is_step = std::ranges::count(kPipelineKinds, stage.kind) > 0;
      if (!stage.ladder || (!is_step && stage.kind != "equalize")) continue;
      steps.insert(stage.kind);
      if (!is_step || steps.size() >= kPipelineKinds.size())
        add(label_of(stage.id(), *this), {.subjects = {stage.id()}, .whole = true});
    }
  }

  // Those that the stages' technique rules speak of most, and that are not always 0.
  void counts() {
    std::map<std::string, int> votes;
    for (const std::string& subject : base_.subjects) {
      if (const Stage* stage = report_data.stage(subject)) {
        for (const Rule& rule : stage->rules) ++votes[rule.count];
      }
    }
    votes.erase("instructions");
    const std::vector<const Measurement*> entries = report_data.matches(base_);
    std::erase_if(votes, [&](const auto& vote) {
      return std::ranges::all_of(entries, [&](const Measurement* entry) {
        return count_of(entry->counts, vote.first) == 0;
      });
    });
    std::vector<std::pair<int, std::string>> ranked;
    for (const auto& [count, rules] : votes) ranked.emplace_back(-rules, count);
    std::ranges::sort(ranked);
    ranked.insert(ranked.begin(), {0, "instructions"});
    ranked.resize(std::min(ranked.size(), kMostCounts));
    for (const auto& [order, count] : ranked) {
      line_.show = "count=" + count;
      itself();
    }
  }

  Line line_;
  const std::vector<Line>& across_;
  const Query& base_;
  Query query_ = report_data.parse(line_.of, "");
  std::vector<Header> headers_;
};

}  // namespace

std::string Label::plain() const {
  return code + (code.empty() || text.empty() ? "" : ": ") + text;
}

std::string Label::markdown() const {
  return as_code(code) + (code.empty() || text.empty() ? "" : " ") + escaped(text);
}

Label label_of(const std::string& subject, const Scope& scope) {
  if (const Stage* stage = scope.report_data.stage(subject)) return {stage->short_id()};
  const std::string text = scope.words.get("labels." + subject, "");
  if (!text.empty()) return {"", text};
  const std::size_t slash = std::min(subject.find('/'), subject.size());
  return {subject.substr(0, std::min(subject.find('_'), slash)) + subject.substr(slash)};
}

std::string idea_of(const Stage& stage, const Words& words) {
  return words.get("ideas." + stage.short_id(), stage.idea);
}

std::vector<Header> make_headers(const std::vector<Line>& lines, const std::vector<Line>& across,
                                 const Query& base, const Scope& scope) {
  std::vector<Header> headers;
  for (const Line& line : lines)
    std::ranges::move(Expander(scope, line, across, base).expand(), std::back_inserter(headers));
  return headers;
}

}  // namespace histeq::report
