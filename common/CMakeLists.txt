add_library(histeq_base STATIC
  base/files.cpp base/interrupts.cpp base/kit.cpp base/process.cpp base/terminal.cpp
  base/text.cpp base/usage.cpp
  worker/arena.cpp worker/protocol.cpp)
target_link_libraries(histeq_base PUBLIC histeq_settings PRIVATE nlohmann_json::nlohmann_json)
set_property(SOURCE base/kit.cpp PROPERTY COMPILE_DEFINITIONS
  HISTEQ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  HISTEQ_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}"
  HISTEQ_HOST_COMPILER="${HISTEQ_HOST_COMPILER}")

add_library(histeq_common STATIC
  base/archive.cpp base/parallel.cpp base/temporary_folder.cpp
  kind/case.cpp kind/jobs.cpp kind/registry.cpp kind/scenario.cpp kind/trips.cpp
  stage/compiler.cpp stage/course.cpp stage/manifest.cpp stage/nvcc.cpp
  stage/sandbox.cpp stage/verify.cpp stage/worker.cpp)
target_link_libraries(histeq_common
  PUBLIC histeq_base
  PRIVATE LibArchive::LibArchive TBB::tbb tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
# A lab's own kind is loaded into the program, and calls its functions.
target_link_options(histeq_common INTERFACE -rdynamic)
add_subdirectory(image)
add_subdirectory(worker)
add_subdirectory(simulator)
