/* An application with a SysTick handler of its own, which it has yet to start. */
void SysTick_Handler(void)
{
}
