# A program of its own, which needs no OpenCV. What needs a GPU reports a skip without one.
add_executable(histeq-library-tests
  faults_test.cpp fixture.cpp install_test.cpp library_test.cpp views.cpp)
target_link_libraries(histeq-library-tests PRIVATE histeq_test_support)
gtest_discover_tests(histeq-library-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
  TEST_PREFIX library. PROPERTIES RESOURCE_LOCK gpu)

# The tables of docs/library.md.
add_executable(histeq-time-library EXCLUDE_FROM_ALL time_library.cpp views.cpp)
target_link_libraries(histeq-time-library PRIVATE histeq_runner)
add_dependencies(histeq-time-library histeq)

# The example is a project of its own. This only tells clangd and clang-tidy how to read it.
add_library(histeq_example OBJECT EXCLUDE_FROM_ALL ../../library/example/stretch.cpp)
target_include_directories(histeq_example PRIVATE ../../library/include)
target_link_libraries(histeq_example PRIVATE CUDA::cudart)
