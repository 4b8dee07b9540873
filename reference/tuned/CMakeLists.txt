target_sources(histeq_reference PRIVATE
  clahe.cpp colour.cpp global.cpp jobs.cpp pictures.cpp simd/loops.cpp)
target_link_libraries(histeq_reference PRIVATE hwy::hwy)
# -O2 leaves loops of unknown length scalar.
set_property(SOURCE global.cpp simd/loops.cpp TARGET_DIRECTORY histeq_reference
  PROPERTY COMPILE_OPTIONS -O3)
