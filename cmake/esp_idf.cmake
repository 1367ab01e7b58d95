# firmprof as an ESP-IDF component. docs/esp-idf.md is the guide.
get_filename_component(firmprof_firmware "${CMAKE_CURRENT_LIST_DIR}/../firmware" ABSOLUTE)
set(firmprof_requires app_trace esp_pm)
if(IDF_TARGET STREQUAL "esp32p4")
    list(APPEND firmprof_requires esp_driver_gptimer)
endif()
idf_component_register(
    SRCS "${firmprof_firmware}/firmprof.c" "${firmprof_firmware}/compat/sprofiler.c"
        "${firmprof_firmware}/compat/perfmon.c"
    INCLUDE_DIRS "${firmprof_firmware}/include" "${firmprof_firmware}/compat/include"
    PRIV_REQUIRES ${firmprof_requires})

# perfmon.h prints from the SDK's own tables, so that its lines stay the same.
set(firmprof_perfmon "$ENV{IDF_PATH}/components/perfmon")
if(CONFIG_IDF_TARGET_ARCH_XTENSA AND EXISTS "${firmprof_perfmon}/xtensa_perfmon_masks.c")
    target_sources(${COMPONENT_LIB} PRIVATE "${firmprof_perfmon}/xtensa_perfmon_masks.c")
    target_include_directories(${COMPONENT_LIB} PRIVATE "${firmprof_perfmon}/include")
endif()

if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "firmprof needs CMake 3.21 or later: run `idf_tools.py install cmake`")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/program.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/firmprof_enable.cmake")

target_compile_definitions(${COMPONENT_LIB} PRIVATE FIRMPROF_SIZED_BY_LINK)
# The sampler must be quick in a debug build too, and read no table of the compiler's from flash.
target_compile_options(${COMPONENT_LIB} PRIVATE -O2 -fno-jump-tables -fno-stack-protector)
if(CONFIG_IDF_TARGET_ARCH_RISCV)
    target_link_libraries(${COMPONENT_LIB} INTERFACE -Wl,--wrap=_global_interrupt_handler
        "-u __wrap__global_interrupt_handler")
endif()

set(firmprof_rom "")
if(CONFIG_FIRMPROF_ROM_ELF)
    get_filename_component(firmprof_rom "${CONFIG_FIRMPROF_ROM_ELF}" ABSOLUTE
        BASE_DIR "$ENV{ESP_ROM_ELF_DIR}")
    if(NOT EXISTS "${firmprof_rom}")
        message(FATAL_ERROR "CONFIG_FIRMPROF_ROM_ELF is ${firmprof_rom}, which does not exist")
    endif()
endif()

function(firmprof_attach_to_executable rom baud capture)
    idf_build_get_property(elf EXECUTABLE)
    firmprof_prepare_on_link(${elf} ROMS ${rom})
    add_custom_target(firmprof
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:firmprof::program>"
            "-DELF=${CMAKE_BINARY_DIR}/${elf}" "-DROM=${rom}" "-DBAUD=${baud}" "-DCAPTURE=${capture}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/esp_idf_profile.cmake"
        WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" USES_TERMINAL VERBATIM)
endfunction()

if(CONFIG_FIRMPROF_SPROFILER)
    set(firmprof_capture sprof.out)
elseif(NOT CONFIG_FIRMPROF_CONSOLE)
    set(firmprof_capture firmprof.raw)
endif()
# The executable is made after the components. A deferred call would read the variables too late.
cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
    CALL firmprof_attach_to_executable
    [[${firmprof_rom}]] [[${CONFIG_ESP_CONSOLE_UART_BAUDRATE}]] [[${firmprof_capture}]])")
