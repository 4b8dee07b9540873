target_sources(histeq-tests PRIVATE
  cut_out_test.cpp equalize_test.cpp formats_test.cpp install_test.cpp made_files.cpp
  metadata_test.cpp parallel_test.cpp saving_test.cpp tuned_test.cpp writing_test.cpp)
target_link_libraries(histeq-tests PRIVATE JPEG::JPEG PNG::PNG "${LCMS_LIBRARY}")
target_include_directories(histeq-tests SYSTEM PRIVATE "${LCMS_INCLUDE_DIR}")
set_property(SOURCE install_test.cpp ../own_lab_test.cpp TARGET_DIRECTORY histeq-tests
  PROPERTY COMPILE_DEFINITIONS HISTEQ_CMAKE="${CMAKE_COMMAND}")

# For versus_opencv.py.
add_executable(histeq-time-tuned EXCLUDE_FROM_ALL time_tuned.cpp)
target_link_libraries(histeq-time-tuned PRIVATE histeq_benchmarks)
