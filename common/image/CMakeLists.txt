target_sources(histeq_common PRIVATE exif.cpp image.cpp jpeg.cpp landscape.cpp png.cpp pnm.cpp
  profile.cpp read.cpp scenes.cpp shapes.cpp stb.cpp stb_formats.cpp write.cpp)
target_include_directories(histeq_common SYSTEM PRIVATE "${LCMS_INCLUDE_DIR}" "${STB_INCLUDE_DIR}")
target_link_libraries(histeq_common PRIVATE JPEG::JPEG PNG::PNG "${LCMS_LIBRARY}")
# -O2 leaves loops of unknown length scalar.
set_property(SOURCE stb.cpp TARGET_DIRECTORY histeq_common PROPERTY COMPILE_OPTIONS -w -O3)
