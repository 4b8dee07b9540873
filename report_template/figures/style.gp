# Runs before each script. The runner has already set:
#   file                       the SVG to write
#   rows, row[], row_width     how many, their labels, and the longest in characters
#   columns, column[], column_width
#   least, most                over all values and their spread
#   axis, heading, headline    labels: of the values, of the rows, and of one panel
#   machine, borrowed          whose times these are
#   word_NAME                  each entry of [figures] in words.toml
#   $crossings, crossings      where a GPU column overtakes a CPU column, and how many
#   $cells                     a data set for each column, with a line for each row:
#     1 row   2 column   3 the row's pixels   4 value (NaN if missing)   5, 6 quartiles
#     7 the row's least value   8 the sum of the columns before   9 1 stage, 2 peer, 3 floor
#     10 the value as text

# Okabe and Ito's colours, which stay apart under colour blindness. Each has its own marker too.
array colour[8] = [0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x666666, 0x000000]
array marker[8] = [7, 5, 9, 13, 11, 15, 1, 2]
nth(i) = (i - 1) % 8 + 1
ink = 0x222222
gray = 0x777777
max(a, b) = a > b ? a : b
min(a, b) = a < b ? a : b

# Scripts lay themselves out in pixels, because gnuplot only guesses how wide text is.
width = 720
letter = 6.7
begin = 'set terminal svg size width,height noenhanced font (word_fonts . ",12") background "white"; set output file'
margins(left, right, top, bottom) = sprintf('set lmargin at screen %f; set rmargin at screen %f; set tmargin at screen %f; set bmargin at screen %f', \
  1.0 * left / width, 1 - 1.0 * right / width, 1 - 1.0 * top / height, 1.0 * bottom / height)
stamp = 'set label 999 machine at screen 1 - 6.0 / width, 7.0 / height right font ",10" textcolor rgb (borrowed ? 0xB34700 : gray)'
x_label(text) = sprintf('set label %s at graph 0.5, screen 24.0 / height center', text)

# A legend across the top, as the commands that draw entry i. `swatch` picks boxes over markers.
slot(extra) = max(1, min(columns + extra, floor((width - 40) / (column_width * letter + 34))))
legend_height(extra) = 18 * ((columns + extra - 1) / slot(extra) + 1) + 10
legend_step(extra) = min((width - 40.0) / slot(extra), column_width * letter + 60)
legend_x(i, extra) = ((width - slot(extra) * legend_step(extra)) / 2 + 14 + (i - 1) % slot(extra) * legend_step(extra)) / width
legend_y(i, extra) = 1 - (13.0 + 18 * ((i - 1) / slot(extra))) / height
legend_entry(text, point, i, extra) = sprintf('set label %s at screen %f, %f left; set label "" at screen %f, %f point %s', \
  text, legend_x(i, extra) + 11.0 / width, legend_y(i, extra), legend_x(i, extra), legend_y(i, extra), point)
legend(swatch, extra) = sprintf('do for [i = 1:columns] { eval legend_entry("column[i]", "pt (%d ? 5 : marker[nth(i)]) ps 0.9 lc rgb colour[nth(i)]", i, %d) }', swatch, extra)

# Ticks for a logarithmic axis, written out in full: powers of ten, with 2 and 5 if there is room.
plain(v) = v >= 1e6 ? sprintf("%.0f,000,000", v / 1e6) : v >= 1e3 ? sprintf("%.0f,000", v / 1e3) : sprintf("%g", v)
log_ticks(name, from, to) = sprintf('set logscale %s; set %srange [%g:%g]; set %stics ("" 1e-9); do for [e = -4:8] { do for [m in "%s"] { set %stics add (plain(m * 10.0**e) m * 10.0**e) } }', \
  name, name, from, to, name, to / from < 1500 && (name eq "y" || to < 2e4 || to / from < 20) ? "1 2 5" : "1", name)

# A linear axis suits values within a factor of 30; past that the small ones would vanish.
wide = exists("most") ? most > 30 * least : 0

unset key
set border 3 linecolor rgb gray
set tics nomirror out scale 0.5 textcolor rgb ink
set style line 99 linecolor rgb 0xE2E2E2 linewidth 1 dashtype solid
set xtics offset 0, 0.3
set errorbars 0.5
