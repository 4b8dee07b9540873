#include "runner/report/report_data.hpp"

#include <algorithm>
#include <set>

#include "benchmarks/plan.hpp"
#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "reference/equalize/kinds.hpp"

namespace histeq::report {
namespace {

// What CUDA events resolve.
constexpr double kClockMicroseconds = 0.5;

template <class Value>
Value most_often(const std::map<Value, int>& votes) {
  const auto found = std::ranges::max_element(votes, {}, [](auto& vote) { return vote.second; });
  return found == votes.end() ? Value{} : found->first;
}

}  // namespace

Query Query::with(const Query& other) const {
  return {other.subjects.empty() ? subjects : other.subjects,
          other.scene ? other.scene : scene,
          other.size ? other.size : size,
          other.block != 0 ? other.block : block,
          whole || other.whole,
          best_block || other.best_block,
          any_input || other.any_input,
          own || other.own};
}

bool differs(const Measurement& a, const Measurement& b, Noise noise) {
  if (a.time() > b.time()) return differs(b, a, noise);
  const double share = a.clock == "device" && b.clock == "device" ? noise.device : noise.wall_clock;
  return a.p75 / a.frames < b.p25 / b.frames &&
         b.time() - a.time() > std::max(share * a.time(), kClockMicroseconds / a.frames);
}

ReportData::ReportData(std::vector<Lab> course, Measurements own,
                       std::optional<Measurements> published)
    : labs_(std::move(course)) {
  std::set<std::string> known{"peer", "floor"};
  for (const Lab& lab : labs_) known.insert(lab.name);
  for (const Stage& stage : select_stages(labs_, "")) stages_.emplace(stage.id(), stage);
  for (const Measurement& entry : own.entries) {
    const std::size_t slash = entry.subject.find('/');
    const Stage stage{entry.subject.substr(0, slash), entry.subject.substr(slash + 1)};
    if (!known.contains(stage.lab)) add_stage(stage);
  }
  add_source(std::move(own));
  if (published) add_source(std::move(*published));
}

void ReportData::add_stage(const Stage& stage) {
  if (!stages_.emplace(stage.id(), stage).second) return;
  auto lab = std::ranges::lower_bound(labs_, stage.lab, {}, &Lab::name);
  if (lab == labs_.end() || lab->name != stage.lab) lab = labs_.insert(lab, {stage.lab, stage.lab});
  lab->stages.push_back(stage);
}

void ReportData::add_source(Measurements file) {
  Source& source = sources_.emplace_back(Source{std::move(file), {}, "photo", kHeadlineSize});
  std::map<std::string, int> scenes;
  std::map<std::string, std::map<std::pair<unsigned, unsigned>, int>> sizes_by_scene;
  for (std::size_t i = 0; const Measurement& entry : source.file.entries) {
    source.by_subject[entry.subject].push_back(i++);
    ++source.entries_by_scene[entry.scene];
    if (!entry.timed() || entry.size.height == 1) continue;
    ++scenes[entry.scene];
    ++sizes_by_scene[entry.scene][{entry.size.width, entry.size.height}];
  }
  if (scenes.empty()) return;
  if (!scenes.contains(source.scene)) source.scene = most_often(scenes);
  const auto& sizes = sizes_by_scene.at(source.scene);
  if (!sizes.contains({source.size.width, source.size.height}))
    std::tie(source.size.width, source.size.height) = most_often(sizes);
}

const Stage* ReportData::stage(const std::string& subject) const {
  const auto found = stages_.find(subject);
  return found == stages_.end() ? nullptr : &found->second;
}

// A word that names nothing stands for itself, and so for a measurement that is missing.
std::vector<std::string> ReportData::subjects_named(const std::string& word) const {
  std::vector<std::string> subjects;
  for (const Lab& lab : labs_) {
    const std::string number = lab.name.substr(0, lab.name.find('_'));
    if (word.starts_with(number + "/")) return {lab.name + word.substr(number.size())};
    for (const Stage& stage : lab.stages) {
      if (word == "stages" || word == "kind=" + stage.kind || word == "lab=" + lab.name ||
          word == "lab=" + number)
        subjects.push_back(stage.id());
    }
  }
  return subjects.empty() ? std::vector{word} : subjects;
}

Query ReportData::parse(std::string_view text, const std::string& lab) const {
  static const std::map<std::string, bool Query::*> flags{{"whole", &Query::whole},
                                                          {"best_block", &Query::best_block},
                                                          {"any_input", &Query::any_input},
                                                          {"own", &Query::own}};
  Query query;
  for (const std::string& word : split(text, ',')) {
    const std::string value = word.substr(word.find('=') + 1);
    if (flags.contains(word)) {
      query.*flags.at(word) = true;
    } else if (word.starts_with("scene=")) {
      query.scene = value;
    } else if (word == "lab" || word == "stages" || word.find_first_of("/=") != word.npos) {
      std::ranges::copy(subjects_named(word == "lab" ? "lab=" + lab : word),
                        std::back_inserter(query.subjects));
    } else if (word.empty() || word.find_first_not_of("0123456789x") != word.npos) {
      throw InputError("'{}' is not a word of a query", word);
    } else if (word.find('x') != word.npos) {
      query.size = parse_size(word);
    } else {
      query.block = static_cast<unsigned>(std::stoul(word));
    }
  }
  return query;
}

std::vector<const Measurement*> ReportData::matches(const Query& query) const {
  const Source& from = source(query.own);
  std::vector<const Measurement*> found;
  for (const std::string& subject : query.subjects) {
    if (!from.by_subject.contains(subject)) continue;
    const Stage* part = stage(subject);
    const bool is_part = query.whole && part != nullptr && part->kind != "equalize";
    // Other labs have pipelines of their own.
    if (is_part && std::ranges::count(kPipelineKinds, part->kind) == 0) continue;
    for (const std::size_t index : from.by_subject.at(subject)) {
      const Measurement& entry = from.file.entries[index];
      if ((query.block == 0 || query.block == entry.block) &&
          (!query.size || *query.size == entry.size) &&
          (!query.scene || *query.scene == entry.scene) &&
          entry.variant == (is_part ? "whole" : ""))
        found.push_back(&entry);
    }
  }
  return found;
}

const Measurement* ReportData::find(const Query& query) const {
  const Source& from = source(query.own);
  const auto is_off_scene = [&](const Measurement* entry) {
    return !query.scene && entry->scene != from.scene;
  };
  const auto is_off_size = [&](const Measurement* entry) {
    return !query.size && entry->size != from.size;
  };
  std::vector<const Measurement*> found = matches(query);
  if (!query.any_input) {
    std::erase_if(found, is_off_scene);
    std::erase_if(found, is_off_size);
  }
  // Failing the main scene, the commonest, so that the rows of a table have the same one.
  const auto rank = [&](const Measurement* entry) {
    const Stage* own_stage = stage(entry->subject);
    const bool is_off_block =
        !query.best_block && own_stage != nullptr && entry->block != own_stage->block;
    return std::tuple(is_off_scene(entry), -from.entries_by_scene.at(entry->scene),
                      is_off_size(entry), !entry->error.empty(), kMostPixels - entry->size.pixels(),
                      is_off_block, entry->time());
  };
  return found.empty() ? nullptr : std::ranges::min(found, {}, rank);
}

const Measurement* ReportData::timed(const Query& query) const {
  const Measurement* entry = find(query);
  return entry != nullptr && entry->timed() ? entry : nullptr;
}

}  // namespace histeq::report
