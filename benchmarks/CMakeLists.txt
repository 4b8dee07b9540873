add_library(histeq_benchmarks STATIC
  comparison.cpp compiled_stages.cpp design_2019.cpp google_benchmark.cpp machine.cpp
  measurements.cpp plan.cpp record.cpp summary.cpp transfers.cpp trial.cpp)
target_link_libraries(histeq_benchmarks
  PUBLIC histeq_reference
  PRIVATE benchmark::benchmark nlohmann_json::nlohmann_json)
# Bookkeeping: optimizing it harder would only lengthen the first build.
target_compile_options(histeq_benchmarks PRIVATE -O1)
