# shellcheck shell=bash disable=SC2034,SC2154
# What the Xtensa boards share.
target=xtensa-lx106-elf
runtime_folder=xtensa
runtime_sources=(semihosting.c alarm.c xtensa/sim.c)
linker_script=xtensa/sim.ld
picolibc_specs=/usr/lib/$target/picolibc.specs
has_libstdcxx=""

# Sets up a board for one of QEMU's cores.
xtensa() {
    emulator=(qemu-system-xtensa -M sim -cpu "$1")
    options=(-DBOARD_HZ=40000000 -DFIRMPROF_TIMER_HZ=40000000 -I"$runtime/xtensa/$1")
}

# Writes the archive $1 from the sources that follow. A program may replace any of its functions.
make_library() {
    mkdir "$work/library"
    (cd "$work/library" && "$target-gcc" "${cpu_flags[@]}" --specs="$picolibc_specs" -O2 -g \
        -fno-builtin -fno-tree-loop-distribute-patterns -ffunction-sections -fdata-sections \
        "${warnings[@]}" -I"$runtime" -idirafter /usr/include -c "${@:2}")
    "$target-ar" rcs "$1" "$work"/library/*.o
    "$target-objcopy" --weaken "$1"
}

# Writes the plug-in $1, which teaches the assembler and the linker the windowed instructions. It is
# binutils' own default core, made little-endian.
make_plugin() {
    tar -xf "$2" -C "$work" --strip-components=1 --wildcards '*/include/*' '*/bfd/xtensa-modules.c'
    printf '%s\n' '#include "xtensa-config.h"' '#undef XCHAL_HAVE_BE' '#define XCHAL_HAVE_BE 0' \
        '#define XTENSA_CONFIG_DEFINITION' '#include "xtensa-dynconfig.h"' \
        'XTENSA_CONFIG_INSTANCE_LIST;' |
        cc -shared -fPIC -I"$work/include" -xc - "$work/bfd/xtensa-modules.c" -o "$1"
}
