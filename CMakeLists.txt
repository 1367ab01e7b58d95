if(COMMAND idf_component_register)
    include("${CMAKE_CURRENT_LIST_DIR}/cmake/esp_idf.cmake")
    return()
endif()

cmake_minimum_required(VERSION 3.18)
project(firmprof VERSION 0.1.0 LANGUAGES C)

# Inside a firmware's build the compiler is the device's, so the host program is built apart.
if(NOT PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    include(cmake/program.cmake)
    include(cmake/firmprof_enable.cmake)
    return()
endif()

option(FIRMPROF_TESTS "Build the unit tests and the tests' tools" OFF)
option(FIRMPROF_WERROR "Treat warnings as errors" OFF)
option(FIRMPROF_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_subdirectory(host)
include(cmake/install.cmake)
if(FIRMPROF_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
