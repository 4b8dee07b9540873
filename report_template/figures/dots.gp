# A line for each row and a marker for each column, on a logarithmic axis.
top = legend_height(0)
height = rows * 21 + top + 66
eval begin
eval margins(min(row_width * letter + 24, 400), 24, top, 58)
eval stamp
eval legend(0, 0)

eval log_ticks("x", least / 1.3, most * 1.3)
eval x_label('axis . word_logarithmic')
set yrange [rows + 0.6:0.4]
set ytics scale 0 ("" 0)
set for [i = 1:rows] ytics add (row[i] i)
set grid xtics ytics back linestyle 99

# Markers of equal times would hide each other on one line.
y(r, c) = r + (c - (columns + 1) / 2.0) * 0.55 / columns
plot for [c = 1:columns] $cells index c - 1 using 4:(y($1, c)):5:6 \
       with xerrorbars pointtype marker[nth(c)] pointsize 0.7 linecolor rgb colour[nth(c)]
