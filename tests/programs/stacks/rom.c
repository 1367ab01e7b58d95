/* A mask ROM: an image of its own, which calls back into the application. */
void rom_service(void (*callback)(void))
{
    for (int i = 0; i < 2000; i++)
        __asm__ volatile("nop");
    callback();
    __asm__ volatile("nop");
}
