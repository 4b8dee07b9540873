target_sources(histeq_runner PRIVATE
  checker.cpp explain.cpp sweep.cpp technique.cpp verdict.cpp)
