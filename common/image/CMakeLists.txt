target_sources(histeq_common PRIVATE
  image.cpp landscape.cpp orientation.cpp pnm.cpp read.cpp scenes.cpp size.cpp stb.cpp write_png.cpp)
target_include_directories(histeq_common SYSTEM PRIVATE "${STB_INCLUDE_DIR}" "${EXIF_INCLUDE_DIR}")
target_link_libraries(histeq_common PRIVATE PNG::PNG "${EXIF_LIBRARY}")
set_property(SOURCE stb.cpp TARGET_DIRECTORY histeq_common PROPERTY COMPILE_OPTIONS -w)
