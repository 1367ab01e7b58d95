/* The `gprof` command of NSH. The kernel has a profil of its own, which stays. */
#define profil firmprof_profil
#include "../../compat/gprof.c"

int main(int argc, char **argv)
{
    return firmprof_gprof(argc, argv);
}
