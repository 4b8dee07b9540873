# This code is timed as the CPU's baseline, so no file's speed may depend on its neighbours.
set(baselines
  clahe.cpp colour.cpp deep.cpp plain.cpp
  case_studies/compositor.cpp case_studies/edges.cpp case_studies/hough.cpp
  tuned/clahe.cpp tuned/colour.cpp tuned/global.cpp tuned/jobs.cpp tuned/simd/loops.cpp)
set_property(SOURCE ${baselines} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# So that rounding to an integer is one instruction, and not a call.
set_property(SOURCE case_studies/hough.cpp PROPERTY COMPILE_OPTIONS -fno-math-errno)
# -O2 leaves loops of unknown length scalar.
set_property(SOURCE tuned/clahe.cpp tuned/global.cpp tuned/simd/loops.cpp
  PROPERTY COMPILE_OPTIONS -O3)

add_library(histeq_reference STATIC
  ${baselines} pictures.cpp tuned/pictures.cpp
  case_studies/compositor_kind.cpp case_studies/diagnoses.cpp case_studies/edge_jobs.cpp
  case_studies/kinds.cpp case_studies/overlay.cpp
  kinds/batch.cpp kinds/case.cpp kinds/cases.cpp kinds/clahe.cpp kinds/colour.cpp kinds/deep.cpp
  kinds/diagnoses.cpp kinds/floors.cpp kinds/image_jobs.cpp kinds/jobs.cpp kinds/kind.cpp)
target_link_libraries(histeq_reference PUBLIC histeq_common PRIVATE hwy::hwy)
