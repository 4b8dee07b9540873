target_sources(histeq_runner PRIVATE
  changes.cpp documents.cpp evidence.cpp figures.cpp grid.cpp headers.cpp markdown.cpp markup.cpp
  programs.cpp statements.cpp template.cpp text.cpp)
target_link_libraries(histeq_runner PRIVATE tomlplusplus::tomlplusplus)
