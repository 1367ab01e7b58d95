# Defines firmprof::program for a project that has firmprof's sources inside its own build, which is
# usually a cross build. The program is FIRMPROF_PROGRAM, an installed one of this version, or else
# built with the build machine's compiler.
include_guard(GLOBAL)
cmake_policy(VERSION 3.18...3.25)

function(firmprof_find_program)
    get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
    set(FIRMPROF_PROGRAM "" CACHE FILEPATH "The firmprof program; found or built if empty")
    set(FIRMPROF_HOST_OPTIONS "" CACHE STRING "CMake's arguments for building the firmprof program")
    add_executable(firmprof::program IMPORTED GLOBAL)

    set(program "${FIRMPROF_PROGRAM}")
    if(program AND NOT EXISTS "${program}")
        message(FATAL_ERROR "FIRMPROF_PROGRAM is ${program}, which does not exist")
    elseif(NOT program)
        find_program(FIRMPROF_INSTALLED firmprof HINTS "${root}/../../bin" "${root}/build"
            NO_CMAKE_FIND_ROOT_PATH)
        mark_as_advanced(FIRMPROF_INSTALLED)
        execute_process(COMMAND "${FIRMPROF_INSTALLED}" --version
            OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
        if(EXISTS "${root}/host")
            file(STRINGS "${root}/CMakeLists.txt" version REGEX "^project")
            string(REGEX MATCH "[0-9.]+" version "${version}")
        endif()
        # An installed tree has no sources, and comes with its own program.
        if(NOT EXISTS "${root}/host" OR answer STREQUAL "firmprof ${version}")
            set(program "${FIRMPROF_INSTALLED}")
        endif()
    endif()

    if(NOT program)
        set(folder "${CMAKE_CURRENT_BINARY_DIR}/firmprof-host")
        set(program "${folder}/firmprof")
        # An SDK's shell often names the cross tools in these.
        set(cross CC CFLAGS CPPFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE PKG_CONFIG_LIBDIR
            PKG_CONFIG_SYSROOT_DIR)
        list(TRANSFORM cross PREPEND --unset=)
        include(ExternalProject)
        ExternalProject_Add(firmprof_program
            SOURCE_DIR "${root}"
            BINARY_DIR "${folder}"
            CONFIGURE_COMMAND "${CMAKE_COMMAND}" -E env ${cross}
                "${CMAKE_COMMAND}" -G "${CMAKE_GENERATOR}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
                ${FIRMPROF_HOST_OPTIONS} "${root}"
            BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target firmprof
            BUILD_BYPRODUCTS "${program}"
            BUILD_ALWAYS ON
            INSTALL_COMMAND ""
            EXCLUDE_FROM_ALL ON)
        add_dependencies(firmprof::program firmprof_program)
    endif()
    set_target_properties(firmprof::program PROPERTIES IMPORTED_LOCATION "${program}")
    message(STATUS "firmprof: using ${program}")
endfunction()

firmprof_find_program()
