if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "This needs g++ 11 or later.")
endif()

include(cmake/toolkit.cmake)
# A toolkit can be installed in parts, and the labs need these two.
histeq_find_host_compiler(HISTEQ_HOST_COMPILER -include cub/version.cuh -include nvtx3/nvToolsExt.h)
find_package(Threads REQUIRED)

# All that is missing is reported at once, under its name in environment.yml, so that the launcher
# can fetch just that. The versions are the oldest that have been tried.
set(missing)

macro(need_package conda_name package)
  find_package(${package} ${ARGN})
  if(NOT ${package}_FOUND)
    list(APPEND missing ${conda_name})
  endif()
endmacro()

# For one that comes with no CMake package. Sets NAME_INCLUDE_DIR and NAME_LIBRARY.
macro(need_library conda_name name header library)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    list(APPEND missing ${conda_name})
  endif()
endmacro()

need_package(benchmark benchmark 1.7)
need_package(cli11 CLI11 2.1)
need_package(fmt fmt 9)
need_package(libhwy hwy 1.0.3)
need_package(libjpeg-turbo JPEG)
need_package(libarchive LibArchive 3.6)
need_package(nlohmann_json nlohmann_json 3.11)
need_package("libpng;zlib" PNG 1.6)
need_package(tbb-devel TBB 2021.8)
need_package(tomlplusplus tomlplusplus 3.3)
need_library(lcms2 LCMS lcms2.h lcms2)

# The C library has iconv, but conda's libarchive brings another, whose header then comes first.
find_library(ICONV_LIBRARY iconv)

# A peer, and what the tests compare with. Debian has its CMake package only with all of its
# modules, and the kit needs two.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE opencv_core)
find_library(OPENCV_IMGPROC opencv_imgproc)

if(HISTEQ_BUILD_TESTS)
  need_package("gmock;gtest" GTest 1.12 CONFIG)
  need_package(rapidcheck rapidcheck)
  if(NOT OPENCV_INCLUDE_DIR OR NOT OPENCV_CORE OR NOT OPENCV_IMGPROC)
    list(APPEND missing libopencv)
  endif()
endif()

if(missing)
  list(JOIN missing " " missing)
  message(STATUS "Missing: ${missing}")
  message(FATAL_ERROR "These libraries are missing or too old: ${missing}")
endif()

find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
if(NOT STB_INCLUDE_DIR)
  include(FetchContent)
  FetchContent_Declare(stb
    GIT_REPOSITORY https://github.com/nothings/stb.git
    GIT_TAG 31c1ad37456438565541f4919958214b6e762fb4)
  FetchContent_MakeAvailable(stb)
  set(STB_INCLUDE_DIR "${stb_SOURCE_DIR}")
endif()
