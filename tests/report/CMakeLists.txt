target_sources(histeq-tests PRIVATE design_2019_test.cpp draft_test.cpp report_test.cpp results_test.cpp)
