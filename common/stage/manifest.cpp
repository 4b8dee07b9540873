// Reads lab.toml. A misspelt key is an error, since ignoring it would silently change a rubric.
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/errors.hpp"
#include "common/stage/course.hpp"

namespace histeq {
namespace {

constexpr unsigned kFormat = 1;
constexpr Weights kUsualShares{0.4, 0.2, 0.2, 0.2};

class Section {
 public:
  Section(const toml::table& table, std::initializer_list<std::string_view> keys) : table_(table) {
    for (const auto& [key, value] : table) {
      if (std::ranges::find(keys, key.str()) == keys.end()) {
        fail(value, fmt::format("'{}' is not one of {}", key.str(), fmt::join(keys, ", ")));
      }
    }
  }

  [[noreturn]] static void fail(const toml::node& node, std::string_view cause) {
    throw InputError("{}:{}: {}", *node.source().path, node.source().begin.line, cause);
  }

  [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
    fail(table_.contains(key) ? *table_.get(key) : table_, fmt::format("'{}' {}", key, cause));
  }

  template <class Value>
  [[nodiscard]] std::optional<Value> optional(std::string_view key) const {
    if (!table_.contains(key)) return std::nullopt;
    return convert<Value>(*table_.get(key), key);
  }

  template <class Value>
  [[nodiscard]] Value required(std::string_view key) const {
    const std::optional<Value> value = optional<Value>(key);
    if (!value) fail(key, "is missing");
    return *value;
  }

  template <class Read>
  [[nodiscard]] auto list(std::string_view key, Read read) const {
    std::vector<std::invoke_result_t<Read, const toml::node&>> values;
    if (!table_.contains(key)) return values;
    if (!is_list(key)) fail(key, "must be a list");
    for (const toml::node& node : *table_.get_as<toml::array>(key)) values.push_back(read(node));
    return values;
  }

  [[nodiscard]] bool is_list(std::string_view key) const { return table_[key].is_array(); }

  template <class Value>
  static Value convert(const toml::node& node, std::string_view key) {
    const std::optional<Value> value = node.value<Value>();
    if (value && node.is_boolean() == std::is_same_v<Value, bool>) return *value;
    const char* wanted = std::is_same_v<Value, std::string> ? "text in quotes"
                         : std::is_same_v<Value, bool>      ? "true or false"
                         : std::is_same_v<Value, double>    ? "a number"
                                                            : "a whole number, not negative";
    fail(node, fmt::format("'{}' must be {}", key, wanted));
  }

  static const toml::table& table_of(const toml::node& node) {
    if (!node.is_table()) fail(node, "a [[table]] belongs here");
    return *node.as_table();
  }

 private:
  const toml::table& table_;
};

Rule read_bound(const Section& section) {
  Rule rule{section.required<std::string>("count"),
            section.optional<std::string>("per").value_or(""), section.optional<double>("at_least"),
            section.optional<double>("at_most"), ""};
  if (!rule.at_least && !rule.at_most) section.fail("at_most", "or 'at_least' is needed");
  return rule;
}

Rule read_rule(const toml::node& node) {
  const Section section(Section::table_of(node),
                        {"count", "per", "at_least", "at_most", "why", "or"});
  Rule rule = read_bound(section);
  rule.why = section.required<std::string>("why");
  rule.alternatives = section.list("or", [](const toml::node& other) {
    return read_bound({Section::table_of(other), {"count", "per", "at_least", "at_most"}});
  });
  return rule;
}

double read_amount(const Section& section, const char* key, double otherwise, double most) {
  const double amount = section.optional<double>(key).value_or(otherwise);
  if (std::isnan(amount) || amount < 0 || amount > most)
    section.fail(key, fmt::format("must be from 0 to {}", most));
  return amount;
}

std::vector<unsigned> read_blocks(const Section& section) {
  if (section.is_list("blocks")) {
    const auto blocks = section.list("blocks", [](const toml::node& node) {
      return Section::convert<unsigned>(node, "blocks");
    });
    if (std::ranges::any_of(blocks, [](unsigned size) { return size < 1 || size > 1024; })) {
      section.fail("blocks", "must be from 1 to 1024");
    }
    return blocks;
  }
  const auto family = section.required<std::string>("blocks");
  if (family == "powers_of_two") return {32, 64, 128, 256, 512, 1024};
  if (family == "whole_warps") return {32, 64, 96, 128, 256, 480, 512, 1024};
  if (family == "any") return {32, 64, 96, 128, 201, 256, 512, 1024};
  section.fail("blocks", R"(must be "any", "whole_warps", "powers_of_two" or a list of sizes)");
}

Weights read_shares(const toml::table& parent, const Weights& otherwise) {
  const toml::node* node = parent.get("weights");
  if (node == nullptr) return otherwise;
  if (!node->is_table()) Section::fail(*node, "'weights' must be a table, as in [weights]");
  const Section section(*node->as_table(),
                        {kCriteria[0], kCriteria[1], kCriteria[2], kCriteria[3]});
  Weights shares{};
  std::ranges::transform(kCriteria, shares.begin(), [&](const char* name) {
    const auto weight = section.required<double>(name);
    if (!std::isfinite(weight) || weight < 0) section.fail(name, "must be 0 or more");
    return weight;
  });
  const double total = std::reduce(shares.begin(), shares.end());
  if (total == 0) Section::fail(*node, "the weights cannot all be 0");
  for (double& share : shares) share /= total;
  return shares;
}

// `usual` holds what the lab sets for all its stages.
Stage read_stage(const toml::node& node, const Stage& usual) {
  const Section section(Section::table_of(node),
                        {"name", "kind", "idea", "blocks", "block", "points", "ladder", "hints",
                         "rule", "weights", "partial"});
  Stage stage{usual.lab,
              section.required<std::string>("name"),
              section.required<std::string>("kind"),
              section.required<std::string>("idea"),
              read_blocks(section),
              section.optional<unsigned>("block").value_or(256),
              section.required<unsigned>("points"),
              section.optional<bool>("ladder").value_or(false),
              section.list("hints",
                           [](const toml::node& hint) {
                             return Section::convert<std::string>(hint, "hints");
                           }),
              section.list("rule", read_rule),
              read_shares(Section::table_of(node), usual.shares),
              usual.oldest_gpu,
              read_amount(section, "partial", usual.partial, 1)};
  if (stage.name.empty() ||
      stage.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    section.fail("name", "may hold only a to z, digits and underscores");
  }
  if (!stage.supports(stage.block)) {
    section.fail("block", fmt::format("must be one of {}", fmt::join(stage.blocks, ", ")));
  }
  return stage;
}

toml::table parse(const fs::path& manifest) {
  try {
    return toml::parse(read_file(manifest), display(manifest));
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", display(manifest), error.source().begin.line,
                     error.description());
  }
}

}  // namespace

Lab read_lab(const fs::path& manifest) {
  const toml::table table = parse(manifest);
  if (table["format"].value_or(kFormat) != kFormat) {
    Section::fail(*table.get("format"),
                  "this file is for another release of histeq, which this one cannot read");
  }
  const Section section(table, {"format", "title", "rule", "stage", "weights", "oldest_gpu",
                                "partial", "answer_points"});
  Stage usual{.lab = fs::absolute(manifest).parent_path().filename(),
              .shares = read_shares(table, kUsualShares)};
  usual.oldest_gpu = section.optional<unsigned>("oldest_gpu").value_or(usual.oldest_gpu);
  if (usual.oldest_gpu < 50 || usual.oldest_gpu > 999)
    section.fail("oldest_gpu", "must be a compute capability with no point, such as 75 or 80");
  usual.partial = read_amount(section, "partial", usual.partial, 1);
  Lab lab{usual.lab, section.required<std::string>("title"),
          section.list("stage", [&](const toml::node& node) { return read_stage(node, usual); }),
          read_amount(section, "answer_points", 0, 1000)};
  if (section.required<unsigned>("format") == kFormat && lab.stages.empty())
    section.fail("stage", "is missing");
  for (Stage& stage : lab.stages) {
    std::ranges::copy(section.list("rule", read_rule), std::back_inserter(stage.rules));
    if (std::ranges::count(lab.stages, stage.name, &Stage::name) > 1) {
      section.fail("stage", fmt::format("has two entries named {}", stage.name));
    }
  }
  return lab;
}

}  // namespace histeq
