/* Written for ESP-IDF's perfmon: it names nothing of firmprof. */
#include <perfmon.h>

#include "nops.h"

NOP_FUNCTION(hundred, 100)

int main(void)
{
    static const uint32_t pairs[] = {XTPERF_CNT_INSN, XTPERF_MASK_INSN_ALL, XTPERF_CNT_CYCLES,
                                     XTPERF_MASK_CYCLES};
    xtensa_perfmon_config_t config = {.repeat_count = 50,
                                      .max_deviation = 1,
                                      .call_function = hundred,
                                      .callback = xtensa_perfmon_view_cb,
                                      .callback_params = stdout,
                                      .tracelevel = -1,
                                      .counters_size = 2,
                                      .select_mask = pairs};
    printf("result = %d\n", xtensa_perfmon_exec(&config));
    return 0;
}
