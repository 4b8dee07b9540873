target_sources(histeq_common PRIVATE ../../common/image/shapes.cpp)
target_sources(histeq_reference PRIVATE
  compositor.cpp compositor_kind.cpp diagnoses.cpp edge_jobs.cpp edges.cpp hough.cpp kinds.cpp
  overlay.cpp)
# So that rounding to an integer is one instruction, and not a call.
set_property(SOURCE hough.cpp TARGET_DIRECTORY histeq_reference
  PROPERTY COMPILE_OPTIONS -fno-math-errno)
