MEMORY
{
    ROM (rx) : ORIGIN = 0x10000000, LENGTH = 4M
    RAM (rw) : ORIGIN = 0x38000000, LENGTH = 4M
}
__stack_bytes = 256K;
INCLUDE sections.ld
