cmake_minimum_required(VERSION 3.22)
project(histeq VERSION 0.3.0 LANGUAGES CXX)

option(HISTEQ_BUILD_TESTS "Build the kit's own tests" OFF)
option(HISTEQ_SANITIZE "Build with ASan and UBSan, and only the tests that parse files" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/dependencies.cmake)

# CMake compiles no .cu file. The runner does, for the GPU that it finds when it runs.
add_library(histeq_settings INTERFACE)
target_include_directories(histeq_settings INTERFACE . common/include)
# A fused multiply-add would change the reference's bits.
target_compile_options(histeq_settings INTERFACE
  -Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-psabi -ffp-contract=off)
target_link_libraries(histeq_settings INTERFACE fmt::fmt Threads::Threads)
if(HISTEQ_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # This comes after a target's own level. Optimizing the checks would triple the build's time.
  target_compile_options(histeq_settings INTERFACE ${sanitizers} -O0 -g1)
  target_compile_definitions(histeq_settings INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(histeq_settings INTERFACE ${sanitizers})
endif()

add_subdirectory(common)
add_subdirectory(reference)
add_subdirectory(benchmarks)
add_subdirectory(runner)

# The student edition has no solutions to build a library or a package from.
if(EXISTS "${PROJECT_SOURCE_DIR}/library")
  add_subdirectory(library)
  include(cmake/package.cmake)
endif()

if(HISTEQ_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# For clangd and clang-tidy, which read .cu files with clang's own CUDA support.
set(stage_flags -xcuda -std=c++20 --cuda-host-only --cuda-gpu-arch=sm_80 -nocudalib
  -Wno-unknown-cuda-version "--cuda-path=${CUDAToolkit_BIN_DIR}/.."
  "-I${PROJECT_SOURCE_DIR}/common/include")
# Naming /usr/include, where Debian's toolkit is, would put it ahead of the C++ library.
set(toolkit_includes ${CUDAToolkit_INCLUDE_DIRS})
list(REMOVE_ITEM toolkit_includes /usr/include)
foreach(folder IN LISTS toolkit_includes)
  list(APPEND stage_flags "-isystem${folder}" "-isystem${folder}/cccl")
endforeach()
list(JOIN stage_flags "\n" stage_flags)
file(CONFIGURE OUTPUT clangd/compile_flags.txt CONTENT "${stage_flags}\n")
