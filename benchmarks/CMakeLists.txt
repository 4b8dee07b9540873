add_library(histeq_benchmarks STATIC
  design_2019.cpp google_benchmark.cpp measurements.cpp plan.cpp record.cpp roster.cpp summary.cpp
  transfers.cpp trial.cpp yardsticks.cpp)
target_link_libraries(histeq_benchmarks
  PUBLIC histeq_reference
  PRIVATE benchmark::benchmark nlohmann_json::nlohmann_json)
# Bookkeeping: optimizing it harder would only lengthen the first build.
target_compile_options(histeq_benchmarks PRIVATE -O1)

add_subdirectory(case_studies)
