# A diagram of a reduction: eight values are summed in three steps. Units are pixels.
height = 200
eval begin
eval margins(0, 0, 0, 0)
unset border
unset tics
set xrange [0:width]
set yrange [height:0]
array value[8] = [3, 1, 7, 0, 4, 1, 6, 3]
x(i) = 150 + 56 * i

do for [step = 0:3] {
  alive = 8 / 2**step
  y = 22 + 52 * step
  set label (step == 0 ? word_values : sprintf(word_step, step)) at 160, y right
  do for [i = 1:alive] {
    if (step > 0) {
      value[i] = value[i] + value[i + alive]
      set arrow from x(i), y - 40 to x(i), y - 13 size 5, 25 filled linecolor rgb gray
      set arrow from x(i + alive), y - 40 to x(i) + 10, y - 13 size 5, 25 filled linecolor rgb colour[1]
    }
    set object rectangle from x(i) - 20, y - 12 to x(i) + 20, y + 12 linewidth 0.8 \
      fillcolor rgb (step == 3 ? 0xFBE3B0 : 0xDEEBF7) fillstyle solid border rgb gray
    set label sprintf("%d", value[i]) at x(i), y center front
  }
}
plot NaN
