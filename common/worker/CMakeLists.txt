target_sources(histeq_base PRIVATE logbook.cpp)
target_sources(histeq_common PRIVATE ../stage/source_lines.cpp)

# The worker is linked twice: with NVIDIA's runtime, and with the simulator in its place.
add_library(histeq_worker OBJECT confine.cpp main.cpp session.cpp)
target_include_directories(histeq_worker SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(histeq_worker PUBLIC histeq_base ${CMAKE_DL_LIBS})

add_executable(histeq-gpu-worker backend_gpu.cpp)
target_link_libraries(histeq-gpu-worker PRIVATE histeq_worker CUDA::cudart)
