# $before and $after are images. $before_levels and $after_levels hold, for each level, its share of
# the pixels and the running sum of the shares, in percent.
height = 400
eval begin
set palette gray
set cbrange [0:255]
unset colorbox
stats $before_levels using 2 name "share" nooutput
set multiplot

do for [side = 0:1] {
  left = 56 + side * 330
  eval margins(left, width - left - 278, 26, 218)
  unset border
  unset tics
  set xrange [*:*] noextend
  set yrange [*:*] noextend
  unset label
  set label (side ? word_after : word_before) at graph 0.5, screen 1 - 13.0 / height center font ",13"
  eval sprintf('plot $%s matrix using 1:(-$2):3 with image', side ? "after" : "before")

  eval margins(left, width - left - 278, 200, 54)
  unset label
  set border 11 linecolor rgb gray
  set xrange [-2:257]
  set yrange [0:share_max * 1.08]
  set y2range [0:104]
  set xtics (0, 64, 128, 192, 255) offset 0, 0.3 nomirror out scale 0.5 textcolor rgb ink
  set ytics autofreq nomirror out scale 0.5 textcolor rgb colour[1] offset 0.5, 0 font ",11"
  set y2tics 25 nomirror out scale 0.5 textcolor rgb colour[6] offset -0.5, 0 font ",11"
  eval x_label('word_level')
  if (side == 0) {
    set label word_share at screen 14.0 / width, graph 0.5 center rotate by 90 textcolor rgb colour[1]
  } else {
    set label word_cumulative at screen 1 - 14.0 / width, graph 0.5 center rotate by 90 textcolor rgb colour[6]
  }
  eval sprintf('plot $%s_levels using 1:2 with impulses linewidth 1.1 linecolor rgb colour[1], \
    "" using 1:3 axes x1y2 with steps linewidth 1.8 linecolor rgb colour[6]', side ? "after" : "before")
}
unset multiplot
