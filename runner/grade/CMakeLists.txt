target_sources(histeq_runner PRIVATE
  choice.cpp curve.cpp examiner.cpp folder.cpp gradebook.cpp gradescope.cpp grading.cpp intake.cpp
  judgement.cpp marks.cpp on_gpu.cpp owners.cpp pages.cpp setting.cpp sheet.cpp slurm.cpp tables.cpp
  track.cpp)
