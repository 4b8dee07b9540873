#include <algorithm>

#include "benchmarks/case_studies/opencv_peer.hpp"
#include "benchmarks/case_studies/studies.hpp"
#include "benchmarks/case_studies/trips.hpp"

namespace histeq {
namespace {

constexpr std::array<std::pair<Memory, const char*>, 2> kMemories{
    {{Memory::pageable, "_pageable"}, {Memory::pinned, "_pinned"}}};

// The scene with a warm tint, which gray all but takes out again.
Job make_colours(const Case& input) {
  require_edge_size(input.size);
  const SharedBytes levels = input.pixels();
  Bytes rgb(3 * levels->size());
  auto next = rgb.begin();
  for (const int level : *levels) {
    for (const int tint : {6, 0, -16})
      *next++ = static_cast<std::uint8_t>(std::clamp(level + tint, 0, 255));
  }
  return {{{"rgb", Role::input, share(std::move(rgb))}}, {}};
}

// The answers are slow to work out, and all the trials on one input need them.
class LastChain {
 public:
  const std::vector<Job>& of(Size size, const Job& colours) {
    const SharedBytes& rgb = colours.buffers[0].data;
    if (links_.empty() || links_[0].buffers[0].data != rgb)
      links_ = make_chain(size, rgb, Search::usual(size));
    return links_;
  }

 private:
  std::vector<Job> links_;
};

class EdgesPlanner {
 public:
  EdgesPlanner(const std::vector<Stage>& stages, const Roster& roster, const Machine& machine,
               const Sweep& sweep)
      : stages_(stages), roster_(roster), machine_(machine), sweep_(sweep) {}

  void add_kernels(const Case& input) {
    for_each_working([&](const Stage& stage, std::size_t link) {
      const bool sweeps = machine_.backend == Backend::gpu && link != kGrayLink &&
                          (input.size == kHeadlineSize || input.image);
      for (const unsigned block : study_blocks(sweep_, stage, sweeps)) {
        Trial& trial = add(subject_of(stage), input, {{roster_.part(stage).module, block}});
        trial.block_size = block;
        trial.adapt =
            on_chain(input, [link](const std::vector<Job>& links) { return links[link]; });
      }
    });
  }

  void add_trips(const Case& input) {
    std::array<Part, kChainKinds.size()> chain;
    for_each_working([&](const Stage& stage, std::size_t link) {
      chain.at(link) = roster_.part(stage);
      add_trip(subject_of(stage), input, std::span(chain).subspan(link, 1), link);
    });
    if (std::ranges::count(chain, fs::path(), &Part::module) == 0)
      add_trip(lab() + "/chain", input, chain, kGrayLink);
  }

  void add_cpu(const Case& input) {
    std::size_t chosen = 0;
    for (std::size_t link = 0; link < kChainKinds.size(); ++link) {
      const std::string name(kChainKinds.at(link));
      if (std::ranges::count(stages_, name, &Stage::kind) == 0) continue;
      ++chosen;
      add_opencv(name, input, link);
      Trial& plain = add("peer/cpu_" + name, input, {});
      if (link != kGrayLink) plain.kind = &find_kind(name);
      plain.adapt = on_chain(input, [link](const std::vector<Job>& links) { return links[link]; });
    }
    if (chosen == kChainKinds.size()) add_opencv("chain", input, std::nullopt);
  }

  std::vector<Trial> finish() { return std::move(trials_); }

 private:
  // Lab 00 lends the first link, so the lab is named after the last.
  [[nodiscard]] std::string lab() const { return stages_.back().lab; }
  [[nodiscard]] std::string subject_of(const Stage& stage) const {
    return lab() + "/" + stage.name;
  }

  template <class Visit>
  void for_each_working(const Visit& visit) const {
    for (const Stage& stage : stages_) {
      if (roster_.problem(stage).empty())
        visit(stage, std::ranges::find(kChainKinds, stage.kind) - kChainKinds.begin());
    }
  }

  template <class Use>
  [[nodiscard]] auto on_chain(const Case& input, Use use) const
      -> std::function<decltype(use({}))(const Job&)> {
    return [last = last_, size = input.size, use](const Job& colours) {
      return use(last->of(size, colours));
    };
  }

  Trial& add(std::string subject, const Case& input, std::vector<Part> parts) {
    const bool on_host = parts.size() > 1;
    return trials_.emplace_back(
        Trial{std::move(subject), &chain_kind(on_host), make_colours, std::move(parts), input});
  }

  // Of a chain, the edges come back as well as the shapes.
  void add_trip(const std::string& subject, const Case& input, std::span<const Part> stages,
                std::size_t first) {
    std::vector<Part> parts(2, transfer_part(machine_.target));
    parts.insert(parts.begin() + 1, stages.begin(), stages.end());
    const std::size_t count = stages.size();
    for (const auto& way : kMemories) {
      add(subject + way.second, input, parts).adapt =
          on_chain(input, [=](const std::vector<Job>& links) {
            return round_trip(std::span(links).subspan(first, count),
                              count == 1 ? 1 : count - kCannyLink, way.first);
          });
    }
  }

  void add_opencv(const std::string& name, const Case& input, std::optional<std::size_t> link) {
    if (!has_opencv()) return;
    add("peer/opencv_" + name, input, {}).time_on_cpu =
        on_chain(input, [size = input.size, link](const std::vector<Job>& links) {
          return time_opencv(size, links, link);
        });
  }

  const std::vector<Stage>& stages_;
  const Roster& roster_;
  const Machine& machine_;
  const Sweep& sweep_;
  std::shared_ptr<LastChain> last_ = std::make_shared<LastChain>();
  std::vector<Trial> trials_;
};

}  // namespace

// A copy of gray's, so that the first link's reference can be timed under it.
const Kind& chain_kind(bool on_host) {
  const auto make = [](bool moves) {
    Kind kind = find_kind("gray");
    kind.on_host = moves;
    return kind;
  };
  static const std::array<Kind, 2> kinds{make(false), make(true)};
  return kinds.at(on_host ? 1 : 0);
}

std::vector<Trial> plan_edges(const std::vector<Stage>& links, const Roster& roster,
                              const Machine& machine, const Sweep& sweep) {
  EdgesPlanner planner(links, roster, machine, sweep);
  if (machine.backend != Backend::gpu) {
    for (const Case& input : counted_inputs(sweep, find_kind("hough_lines")))
      planner.add_kernels(input);
  }
  for (const Case& input : study_inputs(sweep, "shapes", {{800, 534}, kHeadlineSize})) {
    if (machine.backend == Backend::gpu) {
      planner.add_kernels(input);
      planner.add_trips(input);
    }
    planner.add_cpu(input);
  }
  return planner.finish();
}

}  // namespace histeq
