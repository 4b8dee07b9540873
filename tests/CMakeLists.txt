include(GoogleTest)

add_library(histeq_test_support STATIC support.cpp)
target_link_libraries(histeq_test_support PUBLIC histeq_runner GTest::gmock GTest::gtest_main)
target_compile_options(histeq_test_support PUBLIC -O0)
add_dependencies(histeq_test_support histeq)

add_executable(histeq-tests
  command_test.cpp image_test.cpp manifest_test.cpp ptx_test.cpp reference_test.cpp
  independence_test.cpp own_lab_test.cpp stage_test.cpp student_test.cpp transfers_test.cpp)
target_include_directories(histeq-tests SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
target_link_libraries(histeq-tests PRIVATE histeq_test_support histeq_simulator rapidcheck
  nlohmann_json::nlohmann_json "${OPENCV_IMGPROC}" "${OPENCV_CORE}")
gtest_discover_tests(histeq-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT RC_PARAMS=seed=2019)

# These need a GPU, and report a skip without one.
add_executable(histeq-hardware-tests
  hardware/counts_test.cpp hardware/gpu_test.cpp hardware/instructions_test.cpp
  hardware/probes.cpp hardware/probes_of_images.cpp hardware/probes_of_numbers.cpp
  hardware/probes_of_routines.cpp hardware/runtime_test.cpp)
target_link_libraries(histeq-hardware-tests PRIVATE histeq_test_support histeq_simulator)
gtest_discover_tests(histeq-hardware-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
  TEST_PREFIX hardware. PROPERTIES RESOURCE_LOCK gpu)

add_subdirectory(case_studies)
add_subdirectory(check)
add_subdirectory(grade)
add_subdirectory(library)
add_subdirectory(platforms)
add_subdirectory(report)
add_subdirectory(run)
add_subdirectory(tool)

if(HISTEQ_SANITIZE)
  set(parsers image manifest ptx grade/choice grade/decisions grade/gradebook grade/intake
    grade/reading grade/update report/draft report/results tool/formats tool/metadata)
  get_target_property(helpers histeq-tests SOURCES)
  list(FILTER helpers EXCLUDE REGEX "_test\\.cpp$")
  list(TRANSFORM parsers APPEND _test.cpp)
  set_property(TARGET histeq-tests PROPERTY SOURCES ${parsers} ${helpers})
endif()
