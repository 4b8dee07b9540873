target_sources(histeq_runner PRIVATE
  choice.cpp copying.cpp curve.cpp decisions.cpp download.cpp examiner.cpp filling.cpp folder.cpp
  gradebook.cpp gradescope.cpp grading.cpp html.cpp intake.cpp inventory.cpp judgement.cpp ledger.cpp
  marks.cpp matching.cpp names.cpp on_gpu.cpp owners.cpp pages.cpp policy.cpp reading.cpp
  returning.cpp context.cpp sheet.cpp slurm.cpp summary.cpp tables.cpp speed_test.cpp worksheet.cpp)
if(ICONV_LIBRARY)
  target_link_libraries(histeq_runner PRIVATE "${ICONV_LIBRARY}")
endif()
