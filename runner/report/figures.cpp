#include "runner/report/figures.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/base/errors.hpp"
#include "common/base/parallel.hpp"
#include "common/base/temporary_folder.hpp"
#include "common/base/text.hpp"
#include "common/image/scenes.hpp"
#include "reference/equalize/plain.hpp"
#include "runner/report/markdown.hpp"

namespace histeq::report {
namespace {

constexpr Size kPictureSize{480, 270};
constexpr std::size_t kWidestLabel = 60;

// gnuplot runs what stands between backquotes, except inside single quotes.
std::string literal(std::string_view text) {
  return "'" + replace_all(one_line(text), "'", "’") + "'";
}

std::string shortened(const std::string& text) {
  if (text_width(text) <= kWidestLabel) return text;
  std::size_t end = 0;
  while (text_width(text.substr(0, end)) < kWidestLabel - 1 || (text[end] & 0xc0) == 0x80) ++end;
  return text.substr(0, end) + "…";
}

std::string labels_as_array(const char* name, const std::vector<Header>& headers) {
  std::vector<std::string> labels;
  std::vector<std::size_t> widths;
  for (const Header& header : headers) {
    const std::string label = shortened(header.label.plain());
    labels.push_back(literal(label));
    widths.push_back(text_width(label));
  }
  return fmt::format("{0}s = {1}\narray {0}[{1}] = [{2}]\n{0}_width = {3}\n", name, labels.size(),
                     fmt::join(labels, ", "), std::ranges::max(widths));
}

// 1 for a stage, 2 for a peer, 3 for a floor.
int family_of(const Header& row) {
  const std::string subject = row.query.subjects.empty() ? "" : row.query.subjects[0];
  return subject.starts_with("floor/")                      ? 3
         : subject.starts_with("peer/") || row.line.as_peer ? 2
                                                            : 1;
}

// A data set for each column. figures/style.gp names the fields.
std::string cells_as_data(const Grid& grid) {
  const double none = std::nan("");
  std::string data = "$cells << END\n";
  for (std::size_t column = 0; column < grid.columns.size(); ++column) {
    for (std::size_t row = 0; row < grid.rows.size(); ++row) {
      double least = none;
      double before = 0;
      for (std::size_t i = 0; const Cell& other : grid.cells[row]) {
        least = std::fmin(least, other.value.value_or(none));
        if (i++ < column) before += other.value.value_or(0);
      }
      const Cell& cell = grid.cells[row][column];
      data += fmt::format("{} {} {} {} {} {} {} {} {} \"{}\"\n", row + 1, column + 1,
                          grid.rows[row].x, cell.value.value_or(none), cell.value ? cell.low : none,
                          cell.value ? cell.high : none, least, before, family_of(grid.rows[row]),
                          cell.value ? format_number(*cell.value) : cell.text);
    }
    data += "\n\n";
  }
  return data + "END\n";
}

// Where a GPU column passes under a CPU column for good, between two rows, on logarithmic axes.
std::string crossing(const Grid& grid, std::size_t gpu, std::size_t cpu) {
  struct Point {
    double x, y, lead;
  };
  std::optional<Point> after;
  for (std::size_t row = grid.rows.size(); row-- > 0;) {
    const Cell& mine = grid.cells[row][gpu];
    const Cell& rival = grid.cells[row][cpu];
    if (!mine.value || !rival.value || mine.on_cpu || !rival.on_cpu) continue;
    const Point here{std::log(grid.rows[row].x), std::log(*rival.value),
                     std::log(*rival.value / *mine.value)};
    if (here.lead > 0) {
      after = here;
      continue;
    }
    if (!after) break;
    const double share = here.lead / (here.lead - after->lead);
    return fmt::format("{} {}\n", std::exp(std::lerp(here.x, after->x, share)),
                       std::exp(std::lerp(here.y, after->y, share)));
  }
  return "";
}

// A legend must not promise a line that is not there.
std::vector<Header> legend_of(const Grid& grid, const Words& words) {
  std::vector<Header> columns = grid.columns;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const auto is_empty = [&](const std::vector<Cell>& cells) { return !cells[column].value; };
    if (columns[column].line.each.empty() && std::ranges::all_of(grid.cells, is_empty))
      columns[column].label.text += words.say("missing_series");
  }
  return columns;
}

std::string grid_as_data(const Grid& grid, const Words& words) {
  std::vector<double> ends;
  for (const std::vector<Cell>& cells : grid.cells) {
    for (const Cell& cell : cells) {
      if (cell.value)
        ends.insert(ends.end(), {cell.low > 0 ? cell.low : *cell.value, *cell.value, cell.high});
    }
  }
  std::string crossings;
  for (std::size_t gpu = 0; gpu < grid.columns.size(); ++gpu) {
    for (std::size_t cpu = 0; cpu < grid.columns.size(); ++cpu)
      crossings += crossing(grid, gpu, cpu);
  }
  return labels_as_array("row", grid.rows) + labels_as_array("column", legend_of(grid, words)) +
         fmt::format("least = {:e}\nmost = {:e}\ncrossings = {}\n$crossings << END\n{}END\n",
                     std::ranges::min(ends), std::ranges::max(ends),
                     std::ranges::count(crossings, '\n'), crossings) +
         cells_as_data(grid);
}

std::string picture_as_data(const char* name, const Bytes& pixels) {
  std::string data = fmt::format("${} << END\n", name);
  for (std::size_t start = 0; start < pixels.size(); start += kPictureSize.width)
    data +=
        fmt::format("{}\n", fmt::join(std::span(pixels).subspan(start, kPictureSize.width), " "));
  data += fmt::format("END\n${}_levels << END\n", name);
  const reference::Counts bins = reference::histogram(pixels);
  const reference::Counts sums = reference::cdf(bins);
  const double percent = 100.0 / sums.back();
  for (std::size_t level = 0; level < bins.size(); ++level)
    data += fmt::format("{} {} {}\n", level, bins[level] * percent, sums[level] * percent);
  return data + "END\n";
}

// Pixels would fix the resolution of the bitmaps that a Word file holds beside each SVG.
std::string sized_in_points(std::string svg) {
  for (const char* attribute : {" width=\"", " height=\""}) {
    const std::size_t start = svg.find(attribute, svg.find("<svg"));
    svg.insert(svg.find('"', start + std::strlen(attribute)), "pt");
  }
  return svg;
}

}  // namespace

std::string figure_program(const Exhibit& exhibit, const Grid& grid, const std::string& title,
                           const Scope& scope) {
  const auto& [report_data, words, lab] = scope;
  const bool borrowed = report_data.borrowed() && !grid.own;
  const Measurements& file = report_data.file(grid.own);
  const std::string machine = shortened(file.fact(file.fact("gpu").empty() ? "cpu" : "gpu"));
  std::string program = fmt::format(
      "set encoding utf8\nborrowed = {:d}\nmachine = {}\nheadline = {}\naxis = {}\nheading = {}\n",
      borrowed, literal(borrowed ? words.say("borrowed_stamp", {machine}) : machine),
      literal(shortened(title)), literal(words.get("labels." + exhibit.axis, exhibit.axis)),
      literal(words.get("labels." + exhibit.heading, exhibit.heading)));
  constexpr std::string_view kSection = "figures.";
  for (const auto& [key, text] : words.text) {
    if (key.starts_with(kSection))
      program += fmt::format("word_{} = {}\n", key.substr(kSection.size()), literal(text));
  }
  if (grid.has_values()) program += grid_as_data(grid, words);
  if (exhibit.script == "picture") {
    const auto seed = static_cast<std::uint32_t>(std::stoul(report_data.file(true).fact("seed")));
    const Bytes before = make_scene("photo", kPictureSize, seed);
    program +=
        picture_as_data("before", before) + picture_as_data("after", reference::equalize(before));
  }
  const fs::path scripts = template_folder() / "figures";
  return program + read_file(scripts / "style.gp") + exhibit.settings + "\n" +
         read_file(scripts / (exhibit.script + ".gp"));
}

Files draw_figures(const Files& programs) {
  const TemporaryFolder scratch;
  const std::vector<std::pair<std::string, std::string>> jobs(programs.begin(), programs.end());
  parallel_for(jobs.size(), [&](std::size_t i) {
    const auto& [name, program] = jobs[i];
    write_file(scratch.path() / (name + ".gp"), fmt::format("file = '{}.svg'\n{}", name, program));
    const Finished drawn = run_in(scratch.path(), {"gnuplot", "-d", "./" + name + ".gp"});
    if (!drawn.succeeded) throw InputError("gnuplot could not draw '{}':\n{}", name, drawn.output);
  });
  Files figures;
  for (const auto& [name, program] : jobs)
    figures[name + ".svg"] = sized_in_points(read_file(scratch.path() / (name + ".svg")));
  return figures;
}

}  // namespace histeq::report
