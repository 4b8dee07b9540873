#include "runner/grade/html.hpp"

#include <fmt/ranges.h>

namespace histeq::grade::html {
namespace {

constexpr const char* kStyle = R"css(
body { font: 16px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; color: #1c2330 }
h1 { margin-bottom: 0 } h2 { margin-top: 2rem; font-size: 1.2rem }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #dde1e8; overflow-wrap: anywhere }
pre { background: #f4f5f8; padding: .8rem; white-space: pre-wrap; overflow-wrap: anywhere; font-size: .85rem }
.bar { display: inline-block; height: .9em; margin-right: .5em; background: #0072b2 }
td { vertical-align: top } td pre { margin: 0 } details table { table-layout: fixed }
a { color: #005a8e }
)css";

}  // namespace

std::string page(const std::string& title, const std::string& body) {
  return fmt::format(R"html(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style>
<h1>{0}</h1>
{2}</html>
)html",
                     title, kStyle, body);
}

std::string table(const Row& heading, const std::vector<Row>& rows) {
  std::string html = fmt::format("<table><tr><th>{}\n", fmt::join(heading, "<th>"));
  for (const Row& row : rows) html += fmt::format("<tr><td>{}\n", fmt::join(row, "<td>"));
  return html + "</table>\n";
}

std::string section(const char* title, const Row& heading, const std::vector<Row>& rows) {
  return rows.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", title, table(heading, rows));
}

}  // namespace histeq::grade::html
