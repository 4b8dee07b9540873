/// @file
/// Hands grids to the gnuplot scripts in report_template/figures/.
#pragma once

#include "runner/report/grid.hpp"
#include "runner/report/programs.hpp"

namespace histeq::report {

/// The gnuplot program that draws a grid: its data, the style, and the exhibit's script.
/// `title` is for a figure that is one of several under a caption.
std::string figure_program(const Exhibit& exhibit, const Grid& grid, const std::string& title,
                           const Scope& scope);

/// Runs each program, and gives its SVG as `NAME.svg`. @throws InputError with gnuplot's message.
Files draw_figures(const Files& programs);

}  // namespace histeq::report
