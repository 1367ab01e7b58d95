MEMORY
{
    ROM (rx) : ORIGIN = 0x00000000, LENGTH = 4M
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}
__stack_bytes = 256K;
INCLUDE sections.ld
