# `cmake --install` and `cpack`. The runner finds its workers beside itself and the kit in
# ../../share/histeq, so the prefix may be moved.
set(programs histeq histeq-gpu-worker histeq-sim-worker)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} DESTINATION libexec/histeq COMPONENT runner)
file(CREATE_LINK ../libexec/histeq/histeq "${PROJECT_BINARY_DIR}/histeq-link" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/histeq-link" DESTINATION bin RENAME histeq COMPONENT runner)

set(kit share/histeq)
install(DIRECTORY labs solutions docs DESTINATION ${kit} COMPONENT runner)
install(DIRECTORY report_template DESTINATION ${kit} COMPONENT runner OPTIONAL)
install(DIRECTORY common/include DESTINATION ${kit}/common COMPONENT runner)
install(DIRECTORY benchmarks DESTINATION ${kit} COMPONENT runner
  FILES_MATCHING PATTERN *.cu PATTERN *.cuh PATTERN *.json)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${kit} COMPONENT runner)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The histeq project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Histogram equalization: a CUDA course, a tool and a library")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
include(CPack)
