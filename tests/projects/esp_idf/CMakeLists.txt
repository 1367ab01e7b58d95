# Stands in for ESP-IDF's build system: the component is added first, and the executable after it.
# The tests give the compiler's flags, and the rest of the firmware as SOURCES.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(app C)

set(CONFIG_IDF_TARGET_ARCH_RISCV y)
set(CONFIG_FIRMPROF_CONSOLE y)

macro(idf_component_register)
    cmake_parse_arguments(given "" "" "SRCS;INCLUDE_DIRS;PRIV_REQUIRES" ${ARGN})
    # The SDK resolves relative ones from the calling file's folder.
    list(TRANSFORM given_INCLUDE_DIRS PREPEND "${CMAKE_CURRENT_LIST_DIR}/" REGEX "^[^/]")
    set(COMPONENT_LIB component)
    add_library(component STATIC ${given_SRCS})
    target_include_directories(component PUBLIC ${given_INCLUDE_DIRS})
endmacro()

function(idf_build_get_property result name)
    get_property(value GLOBAL PROPERTY ${name})
    set(${result} ${value} PARENT_SCOPE)
endfunction()

add_subdirectory(../../.. firmprof)
add_executable(app.elf ${SOURCES})
set_source_files_properties(${SOURCES} PROPERTIES LANGUAGE C COMPILE_OPTIONS -xnone)
cmake_path(SET runtime NORMALIZE "${CMAKE_SOURCE_DIR}/../../../examples/qemu/runtime")
target_link_options(app.elf PRIVATE -nostartfiles -Wl,--gc-sections "-L${runtime}" -Triscv/virt.ld)
target_link_libraries(app.elf component)
set_property(GLOBAL PROPERTY EXECUTABLE app.elf)
