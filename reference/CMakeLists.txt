add_library(histeq_reference STATIC
  clahe.cpp colour.cpp deep.cpp pictures.cpp plain.cpp
  kinds/case.cpp kinds/cases.cpp kinds/diagnoses.cpp kinds/floors.cpp kinds/image_jobs.cpp
  kinds/jobs.cpp kinds/kind.cpp
  kinds/batch.cpp kinds/clahe.cpp kinds/colour.cpp kinds/deep.cpp)
target_link_libraries(histeq_reference PUBLIC histeq_common)
add_subdirectory(case_studies)
add_subdirectory(tuned)
