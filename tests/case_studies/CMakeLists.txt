target_sources(histeq-tests PRIVATE
  bench_test.cpp edges_command_test.cpp mutants_test.cpp references_test.cpp)
