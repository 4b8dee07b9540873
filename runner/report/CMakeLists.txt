target_sources(histeq_benchmarks PRIVATE
  ../../benchmarks/design_2019.cpp ../../benchmarks/measurements.cpp)

target_sources(histeq_runner PRIVATE
  ../commands/report.cpp
  changes.cpp documents.cpp evidence.cpp figures.cpp folder.cpp grid.cpp headers.cpp markdown.cpp
  markup.cpp statements.cpp template.cpp text.cpp)
target_link_libraries(histeq_runner PRIVATE tomlplusplus::tomlplusplus)
