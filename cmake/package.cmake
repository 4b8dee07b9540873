# `cmake --install` and `cpack`. The runner finds its workers beside itself and the kit in
# ../../share/histeq, so the prefix may be moved.
set(programs histeq histeq-gpu-worker histeq-sim-worker histeq-sim-program)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} DESTINATION libexec/histeq COMPONENT runner)
if(TARGET histeq-opencv)
  install(TARGETS histeq-opencv DESTINATION libexec/histeq COMPONENT runner)
endif()
install(CODE [[
  set(bin "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin")
  file(MAKE_DIRECTORY "${bin}")
  file(CREATE_LINK ../libexec/histeq/histeq "${bin}/histeq" SYMBOLIC)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/bin/histeq")
]] COMPONENT runner)

set(kit share/histeq)
install(DIRECTORY labs docs report_template DESTINATION ${kit} COMPONENT runner)
# A handout has none.
install(DIRECTORY solutions DESTINATION ${kit} COMPONENT runner OPTIONAL)
install(DIRECTORY common/include DESTINATION ${kit}/common COMPONENT runner)
# What a lab's own kind is compiled against.
install(DIRECTORY common/base common/image common/kind common/stage
  DESTINATION ${kit}/common COMPONENT runner FILES_MATCHING PATTERN *.hpp)
install(FILES common/worker/stopwatch.hpp common/worker/wall_clock.hpp
  DESTINATION ${kit}/common/worker COMPONENT runner)
install(DIRECTORY benchmarks DESTINATION ${kit} COMPONENT runner
  FILES_MATCHING PATTERN *.cu PATTERN *.cuh PATTERN *.json)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${kit} COMPONENT runner)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The histeq project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Histogram equalization: a CUDA course, a tool and a library")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
include(CPack)
