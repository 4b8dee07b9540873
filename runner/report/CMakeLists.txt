target_sources(histeq_runner PRIVATE
  changes.cpp documents.cpp evidence.cpp figures.cpp folder.cpp grid.cpp headers.cpp markdown.cpp
  markup.cpp statements.cpp template.cpp text.cpp)
target_link_libraries(histeq_runner PRIVATE tomlplusplus::tomlplusplus)
