find_package(PkgConfig REQUIRED)
pkg_check_modules(TRUTH REQUIRED IMPORTED_TARGET glib-2.0 libelf)

add_library(truth MODULE core.c cpu.c functions.c log.c plugin.c)
target_compile_options(truth PRIVATE -O2 -Wall -Wextra -Wconversion -Wshadow
    $<$<BOOL:${FIRMPROF_WERROR}>:-Werror>)
target_link_libraries(truth PRIVATE PkgConfig::TRUTH)
set_target_properties(truth PROPERTIES
    C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
