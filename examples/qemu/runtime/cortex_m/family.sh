# shellcheck shell=bash disable=SC2034
# What the Cortex-M boards share.
target=arm-none-eabi
runtime_folder=cortex_m
runtime_sources=(semihosting.c cortex_m/start.c)
emulator=(qemu-system-arm)

# Sets up an MPS2 board: machine, linker script, clock, and the sampling timer's address and IRQ.
mps2() {
    emulator+=(-M "$1")
    runtime_sources+=(cortex_m/mps2.c)
    linker_script=cortex_m/$2
    options=(-DBOARD_HZ="$3")
    timer_options=(-DFIRMPROF_TIMER=FIRMPROF_TIMER_CMSDK -DFIRMPROF_TIMER_HZ="$3"
        -DFIRMPROF_TIMER_BASE="$4" -DFIRMPROF_TIMER_IRQ="$5")
}
