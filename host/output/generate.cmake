# Each script, style sheet or page in this layer becomes NAME.EXTENSION.inc: its bytes and a zero,
# to be included in an array's initialiser.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS
    "${CMAKE_CURRENT_LIST_DIR}/*.js" "${CMAKE_CURRENT_LIST_DIR}/*.css" "${CMAKE_CURRENT_LIST_DIR}/*.html")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
foreach(asset IN LISTS assets)
    get_filename_component(name "${asset}" NAME)
    file(READ "${asset}" bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    file(CONFIGURE OUTPUT "generated/${name}.inc" CONTENT "${bytes}0\n")
endforeach()

pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC_C protoc-c REQUIRED)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_custom_command(
    OUTPUT "${generated}/pprof.pb-c.c" "${generated}/pprof.pb-c.h"
    COMMAND "${PROTOC_C}" "--proto_path=${CMAKE_CURRENT_LIST_DIR}/formats" "--c_out=${generated}"
        pprof.proto
    DEPENDS "${CMAKE_CURRENT_LIST_DIR}/formats/pprof.proto"
    VERBATIM)
target_sources(firmprof_host PRIVATE "${generated}/pprof.pb-c.c")
target_link_libraries(firmprof_host PUBLIC PkgConfig::PROTOBUF_C)
add_custom_target(generated_sources DEPENDS "${generated}/pprof.pb-c.h")
add_dependencies(firmprof_host generated_sources)
