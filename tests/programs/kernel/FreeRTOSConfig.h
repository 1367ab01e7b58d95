/* A test that needs other settings puts a file of this name earlier on the include path. */
#include "defaults.h"
