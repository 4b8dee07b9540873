target_sources(histeq_test_support PRIVATE mock_gpu.cpp stand_ins.cpp)
target_sources(histeq-tests PRIVATE
  gpu_grading_test.cpp same_bits_test.cpp setup_test.cpp slurm_test.cpp)
target_sources(histeq-hardware-tests PRIVATE real_gpu_test.cpp)

add_executable(histeq-mock-gpu-worker mock_gpu_worker.cpp)
target_link_libraries(histeq-mock-gpu-worker PRIVATE histeq_base)
target_compile_options(histeq-mock-gpu-worker PRIVATE -O0)
add_dependencies(histeq_test_support histeq-mock-gpu-worker)
