# What `./histeq test` adds to ../environment.yml.
name: histeq
channels:
  - conda-forge
dependencies:
  - gmock=1.17
  - gtest=1.17
  - libopencv=4.12=headless*
  - rapidcheck=2023.4.13
