add_library(histeq_runner STATIC
  demo/before_and_after.cpp support/gpu_advice.cpp support/output_folder.cpp
  commands/autograde.cpp commands/bench.cpp commands/check.cpp commands/demo.cpp commands/doctor.cpp
  commands/edges.cpp commands/equalize.cpp commands/export.cpp commands/grade.cpp
  commands/hint.cpp commands/inputs.cpp commands/overview.cpp commands/profile.cpp
  commands/report.cpp commands/submit.cpp commands/update.cpp commands/watch.cpp
  equalize/engine.cpp equalize/gpu.cpp equalize/own_stages.cpp equalize/tasks.cpp
  export/edition.cpp export/packing.cpp export/update.cpp
  commands/run.cpp run/build.cpp support/count_tables.cpp)
target_link_libraries(histeq_runner PUBLIC histeq_benchmarks PRIVATE nlohmann_json::nlohmann_json)
# Bookkeeping: optimizing it harder would only lengthen the first build.
target_compile_options(histeq_runner PRIVATE -O1)

add_executable(histeq main.cpp)
target_link_libraries(histeq PRIVATE histeq_runner CLI11::CLI11)
target_compile_options(histeq PRIVATE -O0)
add_dependencies(histeq histeq-gpu-worker histeq-sim-worker histeq-sim-program)

add_subdirectory(check)
add_subdirectory(grade)
add_subdirectory(report)
