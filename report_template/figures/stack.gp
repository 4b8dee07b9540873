# Each row's columns end to end, with the spread of each at its end.
top = legend_height(0)
height = rows * 42 + top + 66
eval begin
eval margins(min(row_width * (letter - 0.6) + 24, 400), 20, top, 58)
eval stamp
eval legend(1, 0)

stats $cells using ($8 + (valid(6) ? $6 : 0)) name "end" nooutput
set xrange [0:end_max * 1.13]
eval x_label('axis')
set yrange [rows + 0.5:0.5]
set ytics scale 0 ("" 0)
set for [i = 1:rows] ytics add (row[i] i)
set grid xtics back linestyle 99

thousands(v) = v < 999.5 ? sprintf("%.0f", v) : thousands(floor(v + 0.5) / 1000) . sprintf(",%03d", floor(v + 0.5) % 1000)
plot $cells using 8:1:8:($8 + $4):($1 - 0.3):($1 + 0.3):(colour[nth(int($2))]) \
       with boxxyerror fillstyle solid noborder linecolor rgb variable, \
     $cells using ($8 + $4):($1 + 0.2):($8 + $5):($8 + $6) \
       with xerrorbars pointtype 0 pointsize 0 linecolor rgb ink, \
     $cells using ($4 > end_max / 16 ? $8 + $4 / 2 : NaN):($1 - 0.04):10:($2 == 1 || $2 == 3 ? 0xFFFFFF : 0) \
       with labels font ",11" textcolor rgb variable, \
     $cells index columns - 1 using ($8 + $4):($1 - 0.04):("Σ " . thousands($8 + $4)) \
       with labels left offset 0.6, 0 font ",11"
