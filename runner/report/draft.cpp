#include "runner/report/draft.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "runner/report/figures.hpp"
#include "runner/report/markdown.hpp"
#include "runner/report/statements.hpp"
#include "runner/report/tags.hpp"

namespace histeq::report {
namespace {

constexpr const char* kPlaceOfAnalysis = "::: analysis\n:::";

// An error that already says where it is.
class TagError : public InputError {
 public:
  using InputError::InputError;
};

std::string file_stem(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return text.substr(0, 80);
}

// Whether there is anything but a title block and comments.
bool has_prose(std::string_view text) {
  const auto skip = [&](std::string_view open, std::string_view close) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
    const std::size_t end = text.starts_with(open) ? text.find(close, open.size()) : text.npos;
    if (end != text.npos) text.remove_prefix(end + close.size());
    return end != text.npos;
  };
  skip("---", "\n---");
  while (skip("<!--", "-->")) {
  }
  return !text.empty();
}

class Writer : Scope {
 public:
  Writer(const Scope& scope, const std::string& analysis) : Scope(scope), analysis_(analysis) {}

  // The first pass only numbers the figures and tables, so that the second can refer ahead.
  Draft write() {
    for (const bool is_final : {false, true}) {
      is_final_ = is_final;
      counts_.clear();
      draft_ = {};
      for (const fs::path& file : files_in(folder(), ".md")) {
        if (std::isdigit(static_cast<unsigned char>(file.filename().c_str()[0])) != 0)
          draft_.outline += render(read_tags(file)) + "\n";
      }
    }
    draft_.analysis = analysis_;
    draft_.markdown = replace_all(draft_.outline, kPlaceOfAnalysis, analysis_);
    return draft_;
  }

 private:
  [[nodiscard]] fs::path folder() const { return template_folder() / words.language; }

  std::string render(const std::vector<Node>& nodes) {
    std::string text;
    for (const Node& node : nodes) {
      try {
        text += node.words.empty() ? node.text : render_tag(node);
      } catch (const TagError&) {
        throw;
      } catch (const InputError& error) {
        throw TagError("{}: {}", node.text, error.what());
      }
    }
    return text;
  }

  static std::string argument(const Node& tag, std::size_t index) {
    return index < tag.words.size() ? tag.words[index] : "";
  }

  std::string render_tag(const Node& tag) {
    const std::string& name = tag.words[0];
    if (name == "if") return render(is_true(tag) ? tag.body : tag.otherwise);
    if (name == "each" && argument(tag, 1) == "lab") return each_lab(tag);
    if (name == "lab") return about_lab(argument(tag, 1));
    if (name == "figure") return figure(tag);
    if (name == "panels") return panels(tag);
    if (name == "table") return table(tag);
    if (name == "range") return range(tag);
    if (name == "ref") return reference(argument(tag, 1) + " " + argument(tag, 2));
    if (name == "analysis") return kPlaceOfAnalysis;
    return state(tag.words, *this);
  }

  [[nodiscard]] bool is_true(const Node& tag) const {
    return argument(tag, 1) == "analysis" ? has_prose(analysis_)
                                          : holds(std::span(tag.words).subspan(1), *this);
  }

  std::string each_lab(const Node& tag) {
    std::string text;
    for (const Lab& each : report_data.labs()) {
      lab = &each;
      text += render(tag.body);
    }
    lab = nullptr;
    return text;
  }

  std::string about_lab(const std::string& what) {
    if (lab == nullptr) throw InputError("'lab' must stand inside 'each lab'");
    if (what == "number") return escaped(lab->name.substr(0, lab->name.find('_')));
    if (what == "title") return escaped(words.get("labs." + lab->name, lab->title));
    if (what != "text") throw InputError("'lab' takes number, title or text");
    const fs::path file = folder() / "labs" / (file_stem(lab->name) + ".md");
    return fs::exists(file) ? render(read_tags(file)) : "";
  }

  [[nodiscard]] const Exhibit& exhibit_of(const Node& tag) const {
    const auto found = exhibits_.find(argument(tag, 1));
    if (found == exhibits_.end()) throw InputError("there is no exhibit '{}'", argument(tag, 1));
    return found->second;
  }

  [[nodiscard]] Grid grid_of(const Node& tag, const Query& base) const {
    return make_grid(exhibit_of(tag), base, *this);
  }

  [[nodiscard]] std::string reference(const std::string& key) const {
    if (numbers_.contains(key)) return numbers_.at(key);
    if (is_final_) throw InputError("the report has no {}", key);
    return "";
  }

  std::string caption(const Node& tag, const std::string& kind, bool is_measured) {
    const std::string number = words.say(kind, {std::to_string(++counts_[kind])});
    numbers_[kind + " " + argument(tag, 1)] = number;
    std::string text = render(tag.body);
    text.erase(text.find_last_not_of(" \n") + 1);
    if (is_measured && report_data.borrowed()) text += words.say("borrowed_caption");
    return words.say("caption", {number, text});
  }

  static std::string styled_block(const char* name, const char* word_style,
                                  const std::string& text) {
    return fmt::format("::: {{.{} custom-style=\"{}\"}}\n{}\n:::\n", name, word_style, text);
  }

  [[nodiscard]] std::string without_data(const std::string& caption) const {
    return styled_block("nothing", "Notice", caption + " " + words.say("no_data"));
  }

  std::string add_figure(const Node& tag, const Grid& grid, std::string name,
                         const std::string& title) {
    while (draft_.figures.contains(name)) name += "_";
    draft_.figures[name] = is_final_ ? figure_program(exhibit_of(tag), grid, title, *this) : "";
    return "figures/" + name + ".svg";
  }

  std::string figure(const Node& tag) {
    const Grid grid = grid_of(tag, query(argument(tag, 2)));
    const bool is_measured = !exhibit_of(tag).rows.empty();
    const std::string text = caption(tag, "figure", is_measured && !grid.own);
    if (is_measured && !grid.has_values()) return without_data(text);
    const std::string name = tag.words[1] + (lab == nullptr ? "" : "-" + file_stem(lab->name));
    return fmt::format("![{}]({}){{width=16.5cm}}\n", text, add_figure(tag, grid, name, ""));
  }

  // A small figure for each subject that has data, two abreast.
  std::string panels(const Node& tag) {
    const Query all = query(argument(tag, 2));
    std::string images;
    for (std::size_t count = 0; const std::string& subject : all.subjects) {
      const Grid grid = grid_of(tag, all.with({{subject}}));
      if (!grid.has_values()) continue;
      const std::string title = label_of(subject, *this).plain();
      images += fmt::format("{}![]({}){{width=8.1cm}}",
                            count % 2 == 1 ? " "
                            : count > 0    ? "\n\n"
                                           : "",
                            add_figure(tag, grid, tag.words[1] + "-" + file_stem(subject), title));
      ++count;
    }
    const std::string text = caption(tag, "figure", !all.own);
    if (images.empty()) return without_data(text);
    return styled_block("panels", "Panels", images) + "\n" +
           styled_block("caption", "Image Caption", text);
  }

  std::string table(const Node& tag) {
    const Grid grid = grid_of(tag, query(argument(tag, 2)));
    const bool is_published = std::ranges::all_of(
        grid.columns, [](const Header& column) { return !column.line.values.empty(); });
    const std::string text = caption(tag, "table", !grid.own && !is_published);
    if (grid.rows.empty() || grid.columns.empty()) return without_data(text);
    const std::string& heading = exhibit_of(tag).heading;
    return to_table(grid, words.get("labels." + heading, heading)) + "\nTable: " + text + "\n";
  }

  // The least and the greatest value of the column with a given label.
  [[nodiscard]] std::string range(const Node& tag) const {
    const Grid grid = grid_of(tag, {});
    const auto column = std::ranges::find(grid.columns, argument(tag, 2),
                                          [](const Header& header) { return header.line.label; });
    if (column == grid.columns.end()) throw InputError("there is no column '{}'", argument(tag, 2));
    std::vector<Cell> cells;
    for (const std::vector<Cell>& row : grid.cells) {
      if (const Cell& cell = row[column - grid.columns.begin()]; cell.value) cells.push_back(cell);
    }
    if (cells.empty()) return words.say("missing_number");
    const auto [least, most] = std::ranges::minmax(cells, {}, &Cell::value);
    return cells.size() == 1 ? least.text : words.say("range", {least.text, most.text});
  }

  const std::string& analysis_;
  std::map<std::string, Exhibit> exhibits_ = read_exhibits();
  std::map<std::string, unsigned> counts_;
  std::map<std::string, std::string> numbers_;
  bool is_final_ = false;
  Draft draft_;
};

}  // namespace

Draft write_draft(const ReportData& report_data, const Words& words, const std::string& analysis) {
  return Writer({report_data, words}, analysis).write();
}

}  // namespace histeq::report
