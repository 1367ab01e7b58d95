cmake_minimum_required(VERSION 3.18)
project(firmprof VERSION 0.1.0 LANGUAGES C)

option(FIRMPROF_TESTS "Build the unit tests and the tests' tools" OFF)
option(FIRMPROF_WERROR "Treat warnings as errors" OFF)
option(FIRMPROF_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_subdirectory(host)
if(FIRMPROF_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
