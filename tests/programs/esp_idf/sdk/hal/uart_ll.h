#include <sdk.h>
