#include "runner/report/grid.hpp"

#include <algorithm>

#include "common/base/errors.hpp"
#include "common/base/terminal.hpp"
#include "runner/report/markdown.hpp"

namespace histeq::report {
namespace {

class Filler : Scope {
 public:
  Filler(const Scope& scope, const Exhibit& exhibit, const Query& base, const Grid& grid)
      : Scope(scope), exhibit_(exhibit), base_(base), grid_(grid) {}

  [[nodiscard]] Cell cell(std::size_t row, std::size_t column) const {
    const Line& line = grid_.columns[column].line;
    const std::vector<std::string>& cells = grid_.rows[row].line.cells;
    if (!line.values.empty())
      return row < line.values.size() ? published(line.values[row]) : Cell{};
    if (!cells.empty() && (column >= cells.size() || cells[column].empty())) return {"–"};
    const Query query = query_at(row, column);
    if (line.show == "idea") {
      const Stage* stage = query.subjects.empty() ? nullptr : report_data.stage(query.subjects[0]);
      return {stage == nullptr ? "" : idea_of(*stage, words)};
    }
    if (const std::string& against = grid_.rows[row].line.against; !against.empty())
      return ratio(base_.with(report_data.parse(against, "")), query);
    if (line.show == "gain") return ratio(query_at(0, column), query);
    if (!line.over.empty()) {
      const Query of_row = base_.with(grid_.rows[row].query);
      return ratio(query, of_row.with(report_data.parse(line.over, "")));
    }
    const Measurement* entry = report_data.find(query);
    if (entry == nullptr) return {words.say("missing")};
    if (!entry->error.empty()) return {words.say("failed")};
    return shown(*entry, line.show);
  }

 private:
  [[nodiscard]] Query query_at(std::size_t row, std::size_t column) const {
    const Query query = base_.with(grid_.rows[row].query).with(grid_.columns[column].query);
    const std::vector<std::string>& cells = grid_.rows[row].line.cells;
    return column < cells.size() ? query.with(report_data.parse(cells[column], "")) : query;
  }

  static Cell published(const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return {text, value > 0 ? std::optional(value) : std::nullopt, value, value};
  }

  [[nodiscard]] Cell ratio(const Query& above, const Query& below) const {
    const Measurement* a = report_data.timed(above);
    const Measurement* b = report_data.timed(below);
    if (a == nullptr || b == nullptr) return {words.say("missing")};
    const double value = a->time() / b->time();
    return {format_number(value) + "×", value, value * (a->p25 / a->median) / (b->p75 / b->median),
            value * (a->p75 / a->median) / (b->p25 / b->median)};
  }

  [[nodiscard]] Cell shown(const Measurement& entry, const std::string& show) const {
    const auto whole = [](std::string text, std::uint64_t number) {
      const auto value = static_cast<double>(number);
      return Cell{std::move(text), value, value, value};
    };
    if (show == "size") return whole(format_size(entry.size), entry.size.pixels());
    if (show == "block")
      return whole(entry.block == 0 ? "–" : std::to_string(entry.block), entry.block);
    if (show.starts_with("count=")) {
      if (entry.counts.empty()) return {words.say("missing")};
      const std::uint64_t count = count_of(entry.counts, show.substr(show.find('=') + 1));
      return whole(with_commas(count), count);
    }
    if (!show.empty() && show != "rate") throw InputError("there is no show = \"{}\"", show);
    if (!entry.timed()) return {words.say("missing")};
    if (show == "rate") {
      const double rate = entry.bytes_per_second / 1e9;
      return {format_number(rate), rate, rate * entry.median / entry.p75,
              rate * entry.median / entry.p25};
    }
    const double unit = entry.frames * (exhibit_.milliseconds ? 1000.0 : 1.0);
    const double value = entry.median / unit;
    // Fewer than three runs have no quartiles to speak of.
    return {entry.samples < 3 ? format_number(value)
                              : format_spread(value, (entry.p75 - entry.p25) / 2 / unit),
            value, entry.p25 / unit, entry.p75 / unit, entry.clock == "cpu"};
  }

  const Exhibit& exhibit_;
  const Query& base_;
  const Grid& grid_;
};

bool has_value(const Cell& cell) { return cell.value.has_value(); }

void drop_sparse_lines(Grid& grid, unsigned least_cells) {
  for (auto row = std::ssize(grid.rows); row-- > 0;) {
    const unsigned least = std::max(least_cells, grid.rows[row].line.optional ? 1U : 0U);
    if (std::ranges::count_if(grid.cells[row], has_value) >= least) continue;
    grid.rows.erase(grid.rows.begin() + row);
    grid.cells.erase(grid.cells.begin() + row);
  }
  for (auto column = std::ssize(grid.columns); column-- > 0;) {
    const auto is_filled = [&](const std::vector<Cell>& cells) { return has_value(cells[column]); };
    if (!grid.columns[column].line.optional || std::ranges::any_of(grid.cells, is_filled)) continue;
    grid.columns.erase(grid.columns.begin() + column);
    for (std::vector<Cell>& cells : grid.cells) cells.erase(cells.begin() + column);
  }
}

}  // namespace

bool Grid::has_values() const {
  return std::ranges::any_of(
      cells, [](const std::vector<Cell>& row) { return std::ranges::any_of(row, has_value); });
}

Grid make_grid(const Exhibit& exhibit, const Query& base, const Scope& scope) {
  const Query query = scope.report_data.parse(exhibit.of, "").with(base);
  Grid grid{make_headers(exhibit.rows, exhibit.columns, query, scope),
            make_headers(exhibit.columns, exhibit.rows, query, scope),
            {},
            query.own};
  const Filler filler(scope, exhibit, query, grid);
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    std::vector<Cell>& cells = grid.cells.emplace_back();
    for (std::size_t column = 0; column < grid.columns.size(); ++column)
      cells.push_back(filler.cell(row, column));
    Header& header = grid.rows[row];
    if (!exhibit.ideas || header.label.code.empty() || header.query.subjects.empty()) continue;
    if (const Stage* stage = scope.report_data.stage(header.query.subjects[0]))
      header.label.text = idea_of(*stage, scope.words);
  }
  drop_sparse_lines(grid, exhibit.least_cells);
  return grid;
}

// The dashes are as long as each column needs: pandoc takes a Word table's widths from them.
std::string to_table(const Grid& grid, const std::string& heading) {
  constexpr std::size_t kWidestWords = 26;
  const auto needed = [&](const Label& label, std::size_t most) {
    return std::max(text_width(label.code) + 2, std::min(text_width(label.plain()), most));
  };
  std::size_t width = text_width(heading);
  for (const Header& row : grid.rows) width = std::max(width, needed(row.label, 2 * kWidestWords));
  std::string head = "| " + escaped(heading) + " |";
  std::string rule = "|:" + std::string(width + 2, '-') + "|";
  for (std::size_t column = 0; const Header& header : grid.columns) {
    width = needed(header.label, 9);
    for (const std::vector<Cell>& cells : grid.cells)
      width = std::max(width, std::min(text_width(cells[column].text), kWidestWords));
    const std::string dashes(width + 2, '-');
    head += " " + header.label.markdown() + " |";
    rule += header.line.show == "idea" ? ":" + dashes + "|" : dashes + ":|";
    ++column;
  }
  std::string table = head + "\n" + rule + "\n";
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    table += "| " + grid.rows[row].label.markdown() + " |";
    for (const Cell& cell : grid.cells[row]) table += " " + escaped(cell.text) + " |";
    table += "\n";
  }
  return table;
}

}  // namespace histeq::report
