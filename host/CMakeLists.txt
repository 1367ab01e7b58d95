find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
    gio-2.0 gio-unix-2.0 libdw libelf jansson libserialport ncursesw)
find_library(IBERTY iberty REQUIRED)

# A folder of interchangeable parts, one a file, lists itself in NAME.inc as ENTRY(file name).
function(list_folder name folder)
    file(GLOB files CONFIGURE_DEPENDS "${folder}/*.c")
    set(entries "")
    foreach(file IN LISTS files)
        get_filename_component(stem "${file}" NAME_WE)
        string(APPEND entries "ENTRY(${stem})\n")
    endforeach()
    file(CONFIGURE OUTPUT "generated/${name}.inc" CONTENT "${entries}")
endfunction()

list_folder(commands cli/commands)
list_folder(importers input/formats)
list_folder(sources input/sources)
list_folder(exporters output/formats)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")

add_library(firmprof_host STATIC ${sources})
target_include_directories(firmprof_host PUBLIC . .. "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_compile_features(firmprof_host PUBLIC c_std_11)
target_compile_definitions(firmprof_host PUBLIC FIRMPROF_VERSION="${PROJECT_VERSION}")
target_compile_options(firmprof_host PUBLIC -Wall -Wextra -Wconversion -Wshadow
    $<$<BOOL:${FIRMPROF_WERROR}>:-Werror>)
target_link_libraries(firmprof_host PUBLIC PkgConfig::LIBRARIES ${IBERTY} m)
if(FIRMPROF_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(firmprof_host PUBLIC ${sanitizers} -g)
    target_link_options(firmprof_host PUBLIC ${sanitizers})
endif()

# A layer that generates sources says how in its own folder.
file(GLOB_RECURSE recipes CONFIGURE_DEPENDS "generate.cmake")
foreach(recipe IN LISTS recipes)
    include("${recipe}")
endforeach()

add_executable(firmprof cli/main.c)
target_link_libraries(firmprof PRIVATE firmprof_host)
set_target_properties(firmprof PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
