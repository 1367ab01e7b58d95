#include <nuttx/config.h>
