target_sources(histeq-tests PRIVATE
  instruction_set_test.cpp races_test.cpp run_test.cpp runtime_test.cpp)
