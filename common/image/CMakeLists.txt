target_sources(histeq_common PRIVATE
  bmp.cpp image.cpp jpeg.cpp landscape.cpp orientation.cpp png_read.cpp png_write.cpp pnm.cpp
  read.cpp scenes.cpp shapes.cpp size.cpp stb.cpp threads.cpp write.cpp)
target_include_directories(histeq_common SYSTEM PRIVATE
  "${EXIF_INCLUDE_DIR}" "${ISAL_INCLUDE_DIR}" "${STB_INCLUDE_DIR}")
target_link_libraries(histeq_common PRIVATE
  JPEG::JPEG PNG::PNG "${EXIF_LIBRARY}" "${ISAL_LIBRARY}")
set_property(SOURCE stb.cpp TARGET_DIRECTORY histeq_common PROPERTY COMPILE_OPTIONS -w)
# -O2 leaves loops of unknown length scalar.
set_property(SOURCE image.cpp png_read.cpp png_write.cpp TARGET_DIRECTORY histeq_common
  PROPERTY COMPILE_OPTIONS -O3)
