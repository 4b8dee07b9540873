# The installable library. This folder is also a project by itself, which needs only the CUDA Toolkit.
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  file(STRINGS ../CMakeLists.txt kit REGEX "^project\\(")
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${kit}")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
  project(histeq VERSION ${version} LANGUAGES CXX)
  include(../cmake/toolkit.cmake)
  histeq_find_host_compiler(HISTEQ_HOST_COMPILER)
else()
  # Off, because it would lengthen the runner's first build.
  option(HISTEQ_BUILD_LIBRARY "Build and install the library histeq::histeq" OFF)
  if(NOT HISTEQ_BUILD_LIBRARY)
    return()
  endif()
endif()

# A library gets installed where there may be no GPU, and copied to other machines. This runs on
# everything from sm_75 on, and only GPUs after sm_90 depend on the driver to compile PTX.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to build the library for")
endif()
set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "nvcc")
set(CMAKE_CUDA_HOST_COMPILER "${HISTEQ_HOST_COMPILER}" CACHE FILEPATH "The compiler that nvcc calls")
# CMake before 3.25.2 cannot ask nvcc for C++20, so a flag below does.
unset(CMAKE_CXX_STANDARD)
unset(CMAKE_CXX_STANDARD_REQUIRED)
unset(CMAKE_CXX_EXTENSIONS)
enable_language(CUDA)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Shared, so that the solutions' names stay hidden from the programs that link it.
add_library(histeq_library SHARED histeq.cu)
add_library(histeq::histeq ALIAS histeq_library)
set_target_properties(histeq_library PROPERTIES
  OUTPUT_NAME histeq EXPORT_NAME histeq
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  CUDA_VISIBILITY_PRESET hidden)
target_compile_options(histeq_library PRIVATE
  -std=c++20 --expt-relaxed-constexpr --threads=0 -Wno-deprecated-gpu-targets)
target_compile_features(histeq_library INTERFACE cxx_std_17)
target_include_directories(histeq_library
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE ../common/include)
target_link_libraries(histeq_library INTERFACE CUDA::cudart_static)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/histeq")
write_basic_package_version_file(histeq-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS histeq_library EXPORT histeq-targets
  LIBRARY COMPONENT library INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
install(EXPORT histeq-targets NAMESPACE histeq:: DESTINATION "${package_folder}" COMPONENT library)
install(FILES histeq-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/histeq-config-version.cmake"
  DESTINATION "${package_folder}" COMPONENT library)
