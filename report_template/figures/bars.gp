# Horizontal bars. With one column they are coloured by what they are: a stage, a peer or a floor.
line = columns == 1 ? 25 : 15 * columns + 12
top = columns == 1 ? 12 : legend_height(0)
height = rows * line + top + 66
eval begin
eval margins(min(row_width * (letter - 0.6) + 24, 400), 20, top, 58)
eval stamp
if (columns > 1) { eval legend(1, 0) }

start = wide ? 10.0**floor(log10(least / 2)) : 0
if (wide) { eval log_ticks("x", start * 0.999, most * (most / start)**0.13) } else { set xrange [0:most * 1.15] }
eval x_label('axis . (wide ? word_logarithmic : "")')
set yrange [rows + 0.5:0.5]
set ytics scale 0 ("" 0)
set for [i = 1:rows] ytics add (row[i] i)
set grid xtics back linestyle 99

half = 0.37 / columns
y(r, c) = r + (2 * c - 1 - columns) * half
fill(family, c) = columns > 1 ? colour[nth(c)] : colour[family == 3 ? 7 : int(family)]
plot $cells using 4:(y($1, $2)):(start):4:(y($1, $2) - half):(y($1, $2) + half):(fill($9, int($2))) \
       with boxxyerror fillstyle solid noborder linecolor rgb variable, \
     $cells using 4:(y($1, $2)):5:6 with xerrorbars pointtype 0 pointsize 0 linecolor rgb ink, \
     $cells using (valid(6) ? $6 : start):(y($1, $2)):10 with labels left offset 0.5, 0 font ",11", \
     $cells using ($9 == 3 && columns == 1 ? $4 : NaN):(0.5):(0):(rows) \
       with vectors nohead dashtype 2 linecolor rgb ink
