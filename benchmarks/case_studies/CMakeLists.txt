target_sources(histeq_benchmarks PRIVATE
  compositor_plan.cpp edges_plan.cpp opencv_peer.cpp studies.cpp summary.cpp trips.cpp)
target_link_libraries(histeq_benchmarks PRIVATE ${CMAKE_DL_LIBS})

# OpenCV is only a peer. It lives in a module, so that the runner neither needs it nor waits for it
# to load.
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE AND OPENCV_IMGPROC)
  add_library(histeq-opencv MODULE opencv_module.cpp)
  target_include_directories(histeq-opencv SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
  target_link_libraries(histeq-opencv PRIVATE histeq_settings "${OPENCV_IMGPROC}" "${OPENCV_CORE}")
  set_target_properties(histeq-opencv PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_dependencies(histeq_benchmarks histeq-opencv)
endif()
