target_sources(histeq_runner PRIVATE
  checker.cpp experiments.cpp explain.cpp large_cases.cpp stage_runner.cpp sweep.cpp technique.cpp
  verdict.cpp)
