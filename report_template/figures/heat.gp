# Block sizes across and image sizes down. A cell holds its time, and its colour says how much
# slower that is than the best of its row.
stats $cells using (50 * ($6 - $5) / $4) name "spread" nooutput
is_panel = headline ne ""
width = is_panel ? 420 : 720
line = is_panel ? 17 : 24
top = is_panel ? 26 : 10
height = rows * line + top + 94
eval begin
left = row_width * letter + 14
eval margins(left, 8, top, 94)
eval stamp
set label headline at graph 0.5, screen 1 - 13.0 / height center font ",13"

unset border
set xrange [0.5:columns + 0.5]
set yrange [rows + 0.5:0.5]
set xtics scale 0 ("" 0) font ",11" offset 0, 0.25
set ytics scale 0 ("" 0) font ",11" offset 0.4, 0
set for [i = 1:columns] xtics add (column[i] i)
set for [i = 1:rows] ytics add (row[i] i)
set label sprintf(word_block_size, spread_median, spread_max) at screen 0.5, 64.0 / height center font ",11"

# One hue, from light to dark. The scale is drawn by hand, as swatches print better than a gradient.
array shade[6] = [0xF7FBFF, 0xDEEBF7, 0xB5D4E9, 0x7DB8DA, 0x3787C0, 0x0B4D94]
array band[6] = ["< 1.05×", "< 1.25×", "< 1.5×", "< 2×", "< 4×", "≥ 4×"]
level(r) = r < 1.05 ? 1 : r < 1.25 ? 2 : r < 1.5 ? 3 : r < 2 ? 4 : r < 4 ? 5 : 6
at(i) = 1 - (8 + (7 - i) * 48.0) / width
do for [i = 1:6] {
  set object rectangle from screen at(i), 30.0 / height to screen at(i + 1), 48.0 / height \
    fillstyle solid border rgb 0xCCCCCC fillcolor rgb shade[i] linewidth 0.5 noclip
  set label band[i] at screen (at(i) + at(i + 1)) / 2, 39.5 / height center font ",10" front \
    textcolor rgb (i > 4 ? 0xFFFFFF : ink)
}
set label word_against_best at screen at(1) - 6.0 / width, 39.5 / height right font ",10"

plot $cells using 2:(valid(4) ? $1 : NaN):(0.5):(0.5):(shade[level($4 / $7)]) \
       with boxxyerror fillstyle solid border rgb "white" linecolor rgb variable, \
     $cells using 2:(valid(4) ? $1 : NaN):10:(level($4 / $7) > 4 ? 0xFFFFFF : ink) \
       with labels font ",11" textcolor rgb variable
