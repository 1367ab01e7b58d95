# A user's project. It fetches firmprof if FIRMPROF_URL is set, and else finds it.
cmake_minimum_required(VERSION 3.21)
project(app C)

add_executable(app.elf ../app/main.c ../app/startup.c)
target_link_options(app.elf PRIVATE -nostartfiles -Wl,--gc-sections
    -T "${CMAKE_CURRENT_SOURCE_DIR}/../app/flash.ld")
# Declared first, and still converts the prepared image.
add_custom_command(TARGET app.elf POST_BUILD COMMAND ${CMAKE_OBJCOPY} -O binary app.elf app.bin)

if(FIRMPROF_URL)
    include(FetchContent)
    FetchContent_Declare(firmprof GIT_REPOSITORY "${FIRMPROF_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(firmprof)
else()
    find_package(firmprof 0.1 REQUIRED)
endif()

set(TIMER cmsdk CACHE STRING "")
firmprof_enable(app.elf TIMER ${TIMER}
    OPTIONS TIMER_BASE=0x40001000 TIMER_IRQ=9 TIMER_HZ=25000000 TIMER_HANDLER=TIMER1_IRQHandler)
