if(NOT CONFIG_FIRMPROF)
    return()
endif()

set(firmware "${CONFIG_FIRMPROF_DIR}/firmware")
if(NOT EXISTS "${firmware}/firmprof.c")
    message(FATAL_ERROR "firmprof is not in ${CONFIG_FIRMPROF_DIR}: set CONFIG_FIRMPROF_DIR")
endif()
include("${CONFIG_FIRMPROF_DIR}/cmake/program.cmake")
include("${CONFIG_FIRMPROF_DIR}/cmake/firmprof_enable.cmake")
firmprof_prepare_on_link(nuttx)

set_property(TARGET nuttx APPEND PROPERTY NUTTX_INCLUDE_DIRECTORIES "${firmware}/include")
if(CONFIG_FIRMPROF_GPROF_ALL)
    set_property(TARGET nuttx APPEND PROPERTY NUTTX_COMPILE_OPTIONS -pg)
endif()

set(settings
    STACKSIZE ${CONFIG_FIRMPROF_STACKSIZE}
    INCLUDE_DIRECTORIES "${firmware}/os/nuttx/config" "${NUTTX_DIR}/sched"
    COMPILE_FLAGS -O2 -DFIRMPROF_SIZED_BY_LINK)
nuttx_add_application(NAME firmprof ${settings}
    SRCS "${firmware}/os/nuttx/firmprof_main.c" "${firmware}/firmprof.c")
if(CONFIG_FIRMPROF_GPROF)
    nuttx_add_application(NAME gprof ${settings} SRCS "${firmware}/os/nuttx/gprof_main.c")
endif()
