target_sources(histeq_test_support PRIVATE made_class.cpp)
target_link_libraries(histeq_test_support PUBLIC nlohmann_json::nlohmann_json)
target_sources(histeq-tests PRIVATE
  choice_test.cpp decisions_test.cpp export_test.cpp grade_test.cpp gradebook_test.cpp
  intake_test.cpp reading_test.cpp term_test.cpp update_test.cpp)
target_sources(histeq-hardware-tests PRIVATE gpu_test.cpp)
