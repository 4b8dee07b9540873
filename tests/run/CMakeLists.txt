target_sources(histeq-tests PRIVATE
  run_test.cpp runtime_test.cpp)
