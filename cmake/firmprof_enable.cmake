# firmprof_enable(TARGET [TIMER name] [TRANSPORT name] [OS name] [OPTIONS NAME=value...]
#                 [COMPAT name...] [ROMS elf...])
#
# Adds the device library to a firmware executable, and links it through `firmprof link`, which sizes
# and writes the unwind table before any POST_BUILD command runs. docs/build-systems.md is the guide.
# The includer defines the imported executable firmprof::program.
include_guard(GLOBAL)
cmake_policy(VERSION 3.18...3.25)

function(firmprof_enable target)
    if(CMAKE_VERSION VERSION_LESS 3.21)
        message(FATAL_ERROR "firmprof_enable needs CMake 3.21 or later")
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 given "" "TIMER;TRANSPORT;OS" "OPTIONS;COMPAT;ROMS")
    if(given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "firmprof_enable: '${given_UNPARSED_ARGUMENTS}' follows none of "
            "TIMER, TRANSPORT, OS, OPTIONS, COMPAT and ROMS")
    endif()
    firmprof_prepare_on_link(${target} ROMS ${given_ROMS})

    set(firmware "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../firmware")
    cmake_path(NORMAL_PATH firmware)
    target_sources(${target} PRIVATE "${firmware}/firmprof.c")
    target_include_directories(${target} PUBLIC "${firmware}/include")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-g>)
    # The sampler must be quick in a debug build too.
    set_source_files_properties("${firmware}/firmprof.c" TARGET_DIRECTORY ${target}
        PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

    set(definitions FIRMPROF_SIZED_BY_LINK)
    foreach(port IN ITEMS TIMER TRANSPORT OS)
        if(given_${port})
            firmprof_port_definition(definition ${port} "${given_${port}}" "${firmware}")
            list(APPEND definitions "${definition}")
        endif()
    endforeach()
    list(TRANSFORM given_OPTIONS REPLACE "^(FIRMPROF_)?(.+)" "FIRMPROF_\\2")
    target_compile_definitions(${target} PRIVATE ${definitions} ${given_OPTIONS})

    foreach(front IN LISTS given_COMPAT)
        if(NOT EXISTS "${firmware}/compat/${front}.c")
            file(GLOB known RELATIVE "${firmware}/compat" "${firmware}/compat/*.c")
            string(REGEX REPLACE "\\.c;?" " " known "${known}")
            message(FATAL_ERROR "firmprof_enable: no COMPAT '${front}'; there are: ${known}")
        endif()
        if(front STREQUAL "sprofiler")
            target_compile_definitions(${target} PRIVATE FIRMPROF_SPROFILER)
        endif()
        target_sources(${target} PRIVATE "${firmware}/compat/${front}.c")
        target_include_directories(${target} PRIVATE "${firmware}/compat/include")
    endforeach()
endfunction()

# firmprof_prepare_on_link(TARGET [ROMS elf...])
# Only the link step, for a build that compiles the library itself, with FIRMPROF_SIZED_BY_LINK.
function(firmprof_prepare_on_link target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" ROMS)
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "EXECUTABLE")
        message(FATAL_ERROR "firmprof: ${target} is not an executable; name the firmware's target")
    endif()

    get_target_property(program firmprof::program IMPORTED_LOCATION)
    list(TRANSFORM given_ROMS PREPEND "--rom=")
    foreach(language IN ITEMS C CXX)
        get_property(launcher TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
        set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER
            "${program}" link ${given_ROMS} ${launcher})
    endforeach()
    add_dependencies(${target} firmprof::program)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${program}")
endfunction()

# A port is a header of the user's, or one of those that firmprof_options.h lists.
function(firmprof_port_definition result port name firmware)
    if(name MATCHES "\\.h$")
        set(${result} "FIRMPROF_${port}=\"${name}\"" PARENT_SCOPE)
        return()
    endif()
    file(STRINGS "${firmware}/include/firmprof_options.h" known
        REGEX "^#define FIRMPROF_${port}_[A-Z0-9_]+ \".*\\.h\"")
    list(TRANSFORM known REPLACE "^#define FIRMPROF_${port}_([A-Z0-9_]+) .*" "\\1")
    string(TOUPPER "${name}" upper)
    if(NOT upper IN_LIST known)
        list(JOIN known ", " known)
        string(TOLOWER "${known}" known)
        message(FATAL_ERROR "firmprof_enable: no ${port} '${name}'; give a header or one of ${known}")
    endif()
    set(${result} "FIRMPROF_${port}=FIRMPROF_${port}_${upper}" PARENT_SCOPE)
endfunction()
