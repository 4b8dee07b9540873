# A line for each column against the size of the image, both axes logarithmic.
extra = exists("break_even") && crossings > 0
top = legend_height(extra)
height = top + 310
eval begin
eval margins(84, 28, top, 58)
eval stamp
eval legend(0, extra)

stats $cells using 3 name "pixels" nooutput
eval log_ticks("x", pixels_min / 1.3e6, pixels_max * 1.3e-6)
eval log_ticks("y", least / 1.5, most * 1.5)
eval x_label('word_megapixels')
set label axis . word_logarithmic at screen 14.0 / width, graph 0.5 center rotate by 90
set grid xtics ytics back linestyle 99
set datafile missing NaN
if (extra) { eval legend_entry("word_break_even", "pt 6 ps 1.3 lw 1.5 lc rgb ink", columns + 1, 1) }

plot for [c = 1:columns] $cells index c - 1 using ($3 / 1e6):4 smooth unique \
       with lines linewidth 1.8 linecolor rgb colour[nth(c)], \
     for [c = 1:columns] $cells index c - 1 using ($3 / 1e6):4:5:6 \
       with yerrorbars pointtype marker[nth(c)] pointsize 0.65 linecolor rgb colour[nth(c)], \
     for [i = 1:extra] $crossings using ($1 / 1e6):2 \
       with points pointtype 6 pointsize 1.5 linewidth 1.5 linecolor rgb ink
