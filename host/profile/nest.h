/* Shows each handler on top of the stack that it interrupted, as a debugger's backtrace does. */
#pragma once

#include "profile/profile.h"

/* For a profile that is complete: no sample may be added afterwards. A frame named [interrupt N]
 * joins the two stacks, so the handler's time then counts in the interrupted functions' totals. */
void profile_nest_handlers(Profile *profile);
