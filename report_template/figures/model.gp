# A diagram of the host, the device, and the memory that a thread can reach. Units are pixels.
height = 250
eval begin
eval margins(0, 0, 0, 0)
unset border
unset tics
set xrange [0:width]
set yrange [height:0]
box(x, y, w, h, fill) = sprintf('set object rectangle from %d, %d to %d, %d fillcolor rgb %d fillstyle solid border rgb gray linewidth 0.8', x, y, x + w, y + h, fill)

eval box(10, 10, 130, 230, 0xF5F5F5)
eval box(24, 44, 102, 130, 0xFFFFFF)
eval box(24, 192, 102, 36, 0xFBE3B0)
set label word_host at 75, 27 center font ",13"
set label "CPU" at 75, 109 center
set label word_host_memory at 75, 210 center

eval box(230, 10, 480, 230, 0xF5F5F5)
eval box(244, 192, 452, 36, 0xFBE3B0)
set label word_device at 470, 27 center font ",13"
set label word_global_memory at 470, 210 center
do for [b = 0:2] {
  x = 244 + b * 156
  eval box(x, 44, 140, 130, 0xFFFFFF)
  eval box(x + 10, 138, 120, 26, 0xB8E3D6)
  set label word_block . " " . (b == 2 ? "n" : sprintf("%d", b)) at x + 70, 58 center
  set label word_warps at x + 70, 124 center font ",10"
  set label word_shared_memory at x + 70, 151 center
  set arrow from x + 70, 175 to x + 70, 191 heads size 5, 25 filled linecolor rgb ink
  do for [w = 0:2] {
    do for [t = 0:7] { eval box(x + 10 + t * 15, 72 + w * 14, 15, 11, 0xA9D3EE) }
  }
}
set arrow from 128, 210 to 242, 210 heads size 8, 20 filled linewidth 1.5 linecolor rgb ink front
set arrow from 128, 109 to 242, 109 head size 8, 20 filled linewidth 1.5 linecolor rgb ink front
set label word_copies at 185, 197 center font ",11"
set label word_launches at 185, 96 center font ",11"
plot NaN
