add_library(histeq_simulator STATIC
  checkers/findings.cpp checkers/footprint.cpp checkers/vector_clock.cpp checkers/loops.cpp
  checkers/ordering.cpp checkers/race_reports.cpp checkers/races.cpp checkers/reach.cpp
  executor/block.cpp executor/block_queue.cpp executor/grid.cpp executor/share.cpp
  executor/team.cpp executor/warp.cpp
  instructions/access.cpp instructions/atomics.cpp instructions/bits.cpp
  instructions/collective.cpp instructions/control.cpp instructions/conversion.cpp
  instructions/decoding.cpp instructions/floating.cpp instructions/integer.cpp
  instructions/library.cpp instructions/logic.cpp instructions/table.cpp instructions/textures.cpp
  memory/address_space.cpp memory/counting.cpp memory/request.cpp memory/texture.cpp
  ptx/analysis.cpp ptx/decoder.cpp ptx/parser.cpp ptx/tokens.cpp
  instructions/comparison.cpp instructions/half.cpp instructions/matrices.cpp
  instructions/phases.cpp instructions/scalar.cpp instructions/stack.cpp instructions/surfaces.cpp
  instructions/video.cpp
  memory/heap.cpp ptx/call_graph.cpp ptx/symbols.cpp ptx/syntax.cpp small_float.cpp)
target_link_libraries(histeq_simulator PUBLIC histeq_settings)
# Instructions change the rounding mode, and reading one must not be folded away.
target_compile_options(histeq_simulator PRIVATE -frounding-math)
# For the loops over a warp's lanes.
target_compile_options(histeq_simulator PRIVATE -ftree-vectorize)

add_library(histeq_simulated_device STATIC
  device/device.cpp device/garbage.cpp device/journal.cpp device/limits.cpp device/module.cpp
  device/queue.cpp device/transfers.cpp)
target_link_libraries(histeq_simulated_device
  PUBLIC histeq_simulator PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(histeq_simulated_device PRIVATE -O1)

add_library(histeq_simulated_runtime OBJECT
  runtime/allocations.cpp runtime/call_site.cpp runtime/captures.cpp runtime/copies.cpp
  runtime/device.cpp runtime/errors.cpp runtime/events.cpp runtime/graph.cpp
  runtime/graph_launches.cpp runtime/graph_nodes.cpp runtime/graph_shapes.cpp runtime/launches.cpp
  runtime/libraries.cpp runtime/managed.cpp runtime/modules.cpp runtime/per_thread.cpp
  runtime/pools.cpp runtime/properties.cpp runtime/reporting.cpp runtime/resources.cpp
  runtime/runtime.cpp runtime/streams.cpp
  runtime/array_copies.cpp runtime/arrays.cpp runtime/textures.cpp)
target_include_directories(histeq_simulated_runtime SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(histeq_simulated_runtime
  PUBLIC histeq_simulated_device histeq_base ${CMAKE_DL_LIBS})
# A failed call is named by its frame on the stack.
target_compile_options(histeq_simulated_runtime PRIVATE -fno-optimize-sibling-calls)

# Compiled stages and programs find the CUDA runtime's functions in the program that loads them.
add_executable(histeq-sim-worker ../worker/backend_simulator.cpp)
target_link_libraries(histeq-sim-worker PRIVATE histeq_worker histeq_simulated_runtime)
add_executable(histeq-sim-program program/main.cpp program/progress.cpp
  host/background.cpp host/file_calls.cpp host/missing_waits.cpp host/pages.cpp)
target_link_libraries(histeq-sim-program PRIVATE histeq_simulated_runtime)
target_link_options(histeq-sim-program PRIVATE -Wl,--wrap=__cxa_atexit)
set_target_properties(histeq-sim-worker histeq-sim-program PROPERTIES ENABLE_EXPORTS ON)
