target_sources(histeq_runner PRIVATE
  all_cases.cpp checker.cpp experiments.cpp explain.cpp large_cases.cpp stage_runner.cpp student_record.cpp technique.cpp
  verdict.cpp)
