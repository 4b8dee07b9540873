find_package(CUDAToolkit 12 REQUIRED)

# Sets `result` to a compiler with which nvcc builds a kernel, given any further flags. A
# distribution's default g++ is often newer than its nvcc takes, and an older one stands beside it.
function(histeq_find_host_compiler result)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  foreach(name "${CMAKE_CXX_COMPILER}" g++-15 g++-14 g++-13 g++-12 g++-11)
    unset(candidate)
    find_program(candidate "${name}" NO_CACHE)
    if(NOT candidate)
      continue()
    endif()
    execute_process(
      COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${candidate}" -std=c++20 -arch=sm_75 -shared
        -cudart=none --cudadevrt=none -Xcompiler=-fPIC -I../common/include ${ARGN} probe.cu
        -o "${PROJECT_BINARY_DIR}/CMakeFiles/probe.so"
      WORKING_DIRECTORY "${here}"
      RESULT_VARIABLE status OUTPUT_VARIABLE messages ERROR_VARIABLE messages)
    if(status EQUAL 0)
      message(STATUS "nvcc compiles a kernel with ${candidate}")
      set(${result} "${candidate}" PARENT_SCOPE)
      return()
    endif()
    string(APPEND failures "With ${candidate}:\n${messages}\n")
  endforeach()
  message(FATAL_ERROR "${CUDAToolkit_NVCC_EXECUTABLE} cannot compile a kernel.\n${failures}")
endfunction()
