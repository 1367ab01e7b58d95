/* The functions of the image, from its symbol table alone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_ADDRESS UINT32_MAX

bool functions_load(const char *elf);

/* The entry of the function that holds `address`, or 0. */
uint32_t functions_entry(uint32_t address);

/* The address of a symbol in code, or NO_ADDRESS. */
uint32_t functions_named(const char *name);
