# Each entry is always compiled, so that it cannot rot; scripts/fuzz links and runs them.
file(GLOB entries CONFIGURE_DEPENDS "fuzz_*.c")
foreach(entry IN LISTS entries)
    get_filename_component(name "${entry}" NAME_WE)
    if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
        add_executable(${name} "${entry}")
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT "${entry}")
    endif()
    target_link_libraries(${name} PRIVATE firmprof_host)
endforeach()

# The GDB entry plays a target that runs one of these images.
target_compile_definitions(fuzz_gdb PRIVATE GDB_FIRMWARE="${CMAKE_CURRENT_BINARY_DIR}")
function(gdb_firmware cpu)
    set(folder "${PROJECT_SOURCE_DIR}/tests/programs/probe")
    foreach(kernel FREERTOS NUTTX)
        add_custom_command(TARGET fuzz_gdb POST_BUILD
            COMMAND ${ARGN} -O2 -g -ffreestanding -nostdlib -D${kernel} -Wl,-e,start
                    -T "${folder}/bare.ld" "${folder}/anywhere.c" -o ${cpu}-${kernel}.elf)
    endforeach()
endfunction()
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    gdb_firmware(cortex-m3 arm-none-eabi-gcc -mcpu=cortex-m3)
    gdb_firmware(cortex-a7 arm-none-eabi-gcc -mcpu=cortex-a7 -fno-omit-frame-pointer)
    gdb_firmware(rv32 riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32)
    gdb_firmware(xtensa xtensa-lx106-elf-gcc -mtext-section-literals)
endif()
