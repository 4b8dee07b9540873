target_sources(histeq-tests PRIVATE check_test.cpp mutant_test.cpp solution_test.cpp)
