# This code is timed as the CPU's baseline, so no file's speed may depend on its neighbours.
set(baselines
  clahe/plain.cpp clahe/tuned.cpp colour/plain.cpp colour/tuned.cpp compositor/plain.cpp
  deep/plain.cpp edges/hough.cpp edges/plain.cpp equalize/plain.cpp equalize/tuned.cpp
  simd/loops.cpp)
set_property(SOURCE ${baselines} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# So that rounding to an integer is one instruction, and not a call.
set_property(SOURCE edges/hough.cpp PROPERTY COMPILE_OPTIONS -fno-math-errno)
# -O2 leaves loops of unknown length scalar.
set_property(SOURCE clahe/tuned.cpp equalize/tuned.cpp simd/loops.cpp PROPERTY COMPILE_OPTIONS -O3)

add_library(histeq_algorithms OBJECT ${baselines}
  clahe/kinds.cpp colour/kinds.cpp compositor/kinds.cpp deep/kinds.cpp
  edges/diagnoses.cpp edges/kinds.cpp edges/opencv_peer.cpp edges/overlay.cpp edges/scenarios.cpp
  equalize/cases.cpp equalize/cdf_kind.cpp equalize/diagnoses.cpp equalize/equalize_kinds.cpp
  equalize/frames_kinds.cpp equalize/gray_kind.cpp equalize/histogram_kinds.cpp
  pictures/plain.cpp pictures/tuned.cpp)
target_link_libraries(histeq_algorithms PUBLIC histeq_common PRIVATE hwy::hwy ${CMAKE_DL_LIBS})

# Kinds register themselves, and a linker would leave their files out of an archive.
add_library(histeq_reference INTERFACE)
target_link_libraries(histeq_reference
  INTERFACE histeq_algorithms $<TARGET_OBJECTS:histeq_algorithms>)

# OpenCV is only a peer. It lives in a module, so that the runner neither needs it nor waits for it
# to load.
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE AND OPENCV_IMGPROC)
  add_library(histeq-opencv MODULE edges/opencv_module.cpp)
  target_include_directories(histeq-opencv SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
  target_link_libraries(histeq-opencv PRIVATE histeq_settings "${OPENCV_IMGPROC}" "${OPENCV_CORE}")
  set_target_properties(histeq-opencv PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_dependencies(histeq_algorithms histeq-opencv)
endif()
