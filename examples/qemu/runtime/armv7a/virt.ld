MEMORY
{
    ROM (rx) : ORIGIN = 0x40200000, LENGTH = 16M
    RAM (rw) : ORIGIN = 0x58000000, LENGTH = 16M
}
__stack_bytes = 256K;
INCLUDE sections.ld
