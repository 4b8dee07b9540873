#include "runner/report/template.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "common/base/errors.hpp"
#include "common/base/kit.hpp"
#include "runner/report/markdown.hpp"

namespace histeq::report {
namespace {

[[noreturn]] void fail(const toml::node& node, std::string_view cause) {
  throw InputError("{}:{}: {}", *node.source().path, node.source().begin.line, cause);
}

toml::table parse(const fs::path& path) try {
  return toml::parse(read_file(path), display(path));
} catch (const toml::parse_error& error) {
  throw InputError("{}:{}: {}", display(path), error.source().begin.line, error.description());
}

const toml::table& table_of(const toml::node& node) {
  if (!node.is_table()) fail(node, "this must be a table");
  return *node.as_table();
}

template <class Value>
void read(const toml::node& node, Value& value) {
  const std::optional<Value> given = node.value<Value>();
  if (!given) fail(node, "this has the wrong type");
  value = *given;
}

void read(const toml::node& node, Line& line);

template <class Value>
void read(const toml::node& node, std::vector<Value>& values) {
  if (!node.is_array()) fail(node, "this must be a list");
  for (const toml::node& item : *node.as_array()) read(item, values.emplace_back());
}

// Reads a table's keys into fields, and refuses any other key.
template <class... Fields>
void read_fields(const toml::node& node, std::pair<const char*, Fields*>... fields) {
  for (const auto& entry : table_of(node)) {
    const std::string_view key = entry.first.str();
    if (!((key == fields.first && (read(entry.second, *fields.second), true)) || ...)) {
      fail(entry.second,
           fmt::format("'{}' is not one of {}", key, fmt::join({fields.first...}, ", ")));
    }
  }
}

void read(const toml::node& node, Line& line) {
  using std::pair;
  if (node.is_string()) {
    read(node, line.of);
    return;
  }
  read_fields(node, pair{"of", &line.of}, pair{"each", &line.each}, pair{"label", &line.label},
              pair{"over", &line.over}, pair{"against", &line.against},
              pair{"as_peer", &line.as_peer}, pair{"show", &line.show}, pair{"cells", &line.cells},
              pair{"values", &line.values}, pair{"optional", &line.optional});
}

void read(const toml::node& node, Exhibit& exhibit) {
  using std::pair;
  read_fields(node, pair{"of", &exhibit.of}, pair{"heading", &exhibit.heading},
              pair{"axis", &exhibit.axis}, pair{"script", &exhibit.script},
              pair{"settings", &exhibit.settings}, pair{"rows", &exhibit.rows},
              pair{"columns", &exhibit.columns}, pair{"least_cells", &exhibit.least_cells},
              pair{"milliseconds", &exhibit.milliseconds}, pair{"ideas", &exhibit.ideas});
}

}  // namespace

fs::path template_folder() { return kit::home() / "report_template"; }

std::vector<fs::path> files_in(const fs::path& folder, const char* extension) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.extension() == extension && !path.filename().string().starts_with('.'))
      files.push_back(path);
  }
  std::ranges::sort(files);
  return files;
}

std::string Words::get(const std::string& key, const std::string& otherwise) const {
  const auto found = text.find(key);
  return found == text.end() ? otherwise : found->second;
}

std::string Words::say(const std::string& name, const std::vector<std::string>& values) const {
  const auto found = text.find("phrases." + name);
  if (found == text.end()) throw InputError("words.toml has no phrase '{}'", name);
  const std::string& phrase = found->second;
  std::string said;
  for (std::size_t i = 0; i < phrase.size(); ++i) {
    const bool is_slot = phrase[i] == '{' && i + 2 < phrase.size() && phrase[i + 2] == '}';
    const std::size_t slot =
        is_slot ? static_cast<std::size_t>(phrase[i + 1] - '1') : values.size();
    if (slot < values.size()) {
      said += values[slot];
      i += 2;
    } else {
      said += phrase[i];
    }
  }
  return without_spaces_in_chinese(said);
}

Words read_words(const std::string& language) {
  std::set<std::string> languages;
  for (const fs::directory_entry& entry : fs::directory_iterator(template_folder())) {
    if (fs::exists(entry.path() / "words.toml")) languages.insert(entry.path().filename());
  }
  if (!languages.contains(language))
    throw InputError("there is no language '{}'; there are {}", language,
                     fmt::join(languages, ", "));
  Words words{language};
  for (const std::string& layer : {std::string("en"), language}) {
    // A language that has no names for use inside a sentence falls back on its own labels.
    std::erase_if(words.text, [](const auto& entry) { return entry.first.starts_with("names."); });
    for (const auto& [section, entries] : parse(template_folder() / layer / "words.toml")) {
      for (const auto& [key, value] : table_of(entries))
        read(value, words.text[fmt::format("{}.{}", section.str(), key.str())]);
    }
  }
  return words;
}

std::map<std::string, Exhibit> read_exhibits() {
  std::map<std::string, Exhibit> exhibits;
  for (const fs::path& file : files_in(template_folder() / "exhibits", ".toml")) {
    for (const auto& [name, node] : parse(file)) {
      const auto [place, is_new] = exhibits.try_emplace(std::string(name.str()));
      if (!is_new) fail(node, "another file has an exhibit of this name");
      read(node, place->second);
    }
  }
  return exhibits;
}

}  // namespace histeq::report
