target_sources(histeq_runner PRIVATE
  changes.cpp documents.cpp draft.cpp report_data.cpp figures.cpp grid.cpp headers.cpp markdown.cpp
  programs.cpp statements.cpp tags.cpp template.cpp)
target_link_libraries(histeq_runner PRIVATE tomlplusplus::tomlplusplus)
