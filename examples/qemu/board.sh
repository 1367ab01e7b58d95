# shellcheck shell=bash disable=SC2034,SC2154
# Shared by build and run. BOARD is a file in boards/, or the path of one like them. It sets:
#   target, cpu_flags     the toolchain's prefix and the flags that choose the CPU
#   clang_flags           the same for Clang, if they differ
#   runtime_folder, runtime_sources, linker_script    paths under runtime/
#   options               -D flags for every source
#   timer_options         the same, dropped if the program chooses its own FIRMPROF_TIMER
#   default_libc, picolibc_specs, has_libstdcxx, emulator
# It may define prepare_tools, which build calls first.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
root=$(cd "$here/../.." && pwd)
runtime=$here/runtime
options=() timer_options=()
default_libc=newlib picolibc_specs=picolibc.specs has_libstdcxx=yes

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

load_board() {
    local file=$1
    [[ $file == */* ]] || file=$here/boards/$1
    [[ -f $file ]] || die "no board '$1'; there are: $(cd "$here/boards" && echo *)"
    # shellcheck source=/dev/null
    . "$file"
    [[ -v clang_flags ]] || clang_flags=("${cpu_flags[@]}" -fshort-enums)
    board_includes=(-I"$root/firmware/include" -I"$here" -I"$root/firmware/compat/include"
        -I"$runtime" -I"$runtime/$runtime_folder")
}

# Sets `gcc` to the board's compiler with the C library $1.
choose_gcc() {
    gcc=("$target-gcc" "${cpu_flags[@]}")
    [[ $1 == newlib ]] || gcc+=(--specs="$picolibc_specs")
}

# Sets `borrowed_headers` to the flags that give Clang that compiler's library for the language $1.
borrow_headers() {
    local folder
    borrowed_headers=(-nostdlibinc)
    while read -r folder; do
        [[ $folder =~ /lib/gcc/[^/]*/[^/]*/include(-fixed)?$ ]] || borrowed_headers+=(-isystem "$folder")
    done < <("${gcc[@]}" -x "$1" -E -v /dev/null 2>&1 | sed -n '/^#include <\.\.\.>/,/^End/s/^ //p')
}
