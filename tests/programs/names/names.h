#ifndef NAMES_H
#define NAMES_H

extern volatile int sink;

void other(void);
__attribute__((noreturn)) void halt(void);

static inline __attribute__((always_inline)) void innermost(int value)
{
    sink ^= value;
}

#endif
