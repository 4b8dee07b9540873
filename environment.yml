# All that the launcher may install. Beside an nvcc that works, it takes only what is missing.
name: histeq
channels:
  - conda-forge
dependencies:
  - cuda-version=12.9 # Runs on drivers from 525. CUDA 13 needs 580.
  - cuda-nvcc=12.9
  - cuda-cudart-dev=12.9
  - cuda-cccl=12.9
  - cuda-nvtx-dev=12.9
  - libcurand-dev=10.3 # clangd needs one of its headers to read any .cu file.
  - gxx=14 # The newest that this nvcc takes.
  - binutils=2 # CMake needs `ar` under that name, and the runner `addr2line`.
  - cmake=4
  - ninja=1.13
  - benchmark=1.9
  - cli11=2.5
  - fmt=11
  - lcms2=2
  - libarchive=3.8
  - libhwy=1.4
  - libjpeg-turbo=3.2
  - libpng=1.6
  - nlohmann_json=3.12
  - tbb-devel=2022.3
  - tomlplusplus=3.3
  - zlib=1.3
