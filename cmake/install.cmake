# `cmake --install`, and the Debian package. share/firmprof has the layout of the sources.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(shared "${CMAKE_INSTALL_DATADIR}/firmprof")
install(PROGRAMS "$<TARGET_FILE:firmprof>" TYPE BIN)
install(DIRECTORY common firmware DESTINATION "${shared}" PATTERN tidy.txt EXCLUDE)
install(FILES firmprof.mk DESTINATION "${shared}")
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

add_custom_command(OUTPUT firmprof.1
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:firmprof>" "-DVERSION=${PROJECT_VERSION}"
        "-DTEMPLATE=${PROJECT_SOURCE_DIR}/packaging/firmprof.1.in" -DOUTPUT=firmprof.1
        -P "${PROJECT_SOURCE_DIR}/cmake/manual.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch firmprof.1
    DEPENDS firmprof packaging/firmprof.1.in cmake/manual.cmake VERBATIM)
add_custom_target(manual ALL DEPENDS firmprof.1)
install(FILES "${PROJECT_BINARY_DIR}/firmprof.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES packaging/firmprof.bash RENAME firmprof
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")

configure_package_config_file(cmake/firmprofConfig.cmake.in package/firmprofConfig.cmake
    INSTALL_DESTINATION "${shared}/cmake" PATH_VARS CMAKE_INSTALL_BINDIR)
# The firmware's CPU has nothing to do with this machine's.
write_basic_package_version_file(package/firmprofConfigVersion.cmake
    COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES
    "${PROJECT_BINARY_DIR}/package/firmprofConfig.cmake"
    "${PROJECT_BINARY_DIR}/package/firmprofConfigVersion.cmake"
    cmake/firmprof_enable.cmake
    cmake/program.cmake
    DESTINATION "${shared}/cmake")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The firmprof maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "CPU profiler for microcontroller firmware")
set(CPACK_PACKAGE_DESCRIPTION "Full call stacks by task, interrupt and core, from the optimised \
build.\nHolds the host program, the device library's sources, and glue for CMake and Make.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
