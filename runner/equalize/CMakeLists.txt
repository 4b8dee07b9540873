target_sources(histeq_runner PRIVATE engine.cpp gpu.cpp tasks.cpp)
