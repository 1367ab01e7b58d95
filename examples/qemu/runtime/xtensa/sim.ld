MEMORY
{
    ROM (rx) : ORIGIN = 0x50000000, LENGTH = 16M
    RAM (rw) : ORIGIN = 0x60000000, LENGTH = 16M
}
__stack_bytes = 256K;
INCLUDE sections.ld
