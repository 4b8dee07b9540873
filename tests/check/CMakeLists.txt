target_sources(histeq-tests PRIVATE
  check_test.cpp hand_in_test.cpp mutant_test.cpp race_history_test.cpp replay_test.cpp
  solution_test.cpp)
