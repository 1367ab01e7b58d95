# shellcheck shell=bash disable=SC2034,SC2154
# Shared by build and run. A file in boards/ sets:
#   target, cpu_flags     the toolchain's prefix and the flags that choose the CPU
#   clang_flags           the same for Clang, if they differ
#   runtime_folder, runtime_sources, linker_script    paths under runtime/
#   options               -D flags for every source
#   timer_options         the same, dropped if the program chooses its own FIRMPROF_TIMER
#   link_flags, default_libc, emulator
# It may redefine emulator_arguments.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
runtime=$here/runtime
options=() timer_options=() link_flags=()
default_libc=newlib

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# Sets `arguments` to what makes QEMU load the image $1 and let it write to the file $2.
emulator_arguments() {
    arguments=(-kernel "$1" -semihosting-config "enable=on,target=native,arg=${2//,/,,}")
}

load_board() {
    [[ $1 != */* && -f $here/boards/$1 ]] ||
        die "no board '$1'; there are: $(cd "$here/boards" && echo *)"
    # shellcheck source=/dev/null
    . "$here/boards/$1"
    [[ -v clang_flags ]] || clang_flags=("${cpu_flags[@]}" -fshort-enums)
}
