/* Names for the C++ functions to which GCC gives no linkage name: the static, the local and those
 * of an unnamed namespace, where every call was inlined. */
#pragma once

#include <glib.h>

#include "image/handles.h"

typedef struct Qualifier Qualifier;

Qualifier *qualifier_new(void);
void qualifier_free(Qualifier *qualifier);

/* The function's name after the namespaces, classes and functions around it, or NULL if it is not
 * C++ or has none around it. */
char *qualifier_name(Qualifier *qualifier, Dwarf_Die function);
