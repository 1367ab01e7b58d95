/* ESP-IDF's perfmon interface, on firmprof's counters. docs/from-perfmon.md has the differences. */
#ifndef FIRMPROF_PERFMON_H
#define FIRMPROF_PERFMON_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#if __has_include(<xtensa/xt_perf_consts.h>)
#include <xtensa/xt_perf_consts.h>
#else
#include "perfmon_constants.h"
#endif

#if __has_include("esp_log.h")
#include "esp_log.h"
#endif
#if __has_include("esp_err.h")
#include "esp_err.h"
#else
typedef int esp_err_t;
#define ESP_OK 0
#define ESP_FAIL (-1)
#define ESP_ERR_INVALID_ARG 0x102
#define ESP_ERR_NOT_SUPPORTED 0x106
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct xtensa_perfmon_config {
    int repeat_count;
    float max_deviation; /* of the cycles, as a part of their maximum; 1 allows any */
    void *call_params;
    void (*call_function)(void *params);
    void (*callback)(void *params, uint32_t select, uint32_t mask, uint32_t value);
    void *callback_params;
    int tracelevel; /* counts only above this interrupt level, unless negative */
    uint32_t counters_size;
    const uint32_t *select_mask; /* that many pairs */
} xtensa_perfmon_config_t;

typedef struct xtensa_perfmon_select {
    int select;
    const char *description;
} xtensa_perfmon_select_t;

typedef struct xtensa_perfmon_masks {
    int select;
    int mask;
    const char *description;
} xtensa_perfmon_masks_t;

#define MAX_PERFMON_EVENTS 119

/* The first two end with a select of -1. */
extern const xtensa_perfmon_select_t xtensa_perfmon_select_table[];
extern const xtensa_perfmon_masks_t xtensa_perfmon_masks_table[];
extern const uint32_t xtensa_perfmon_select_mask_all[MAX_PERFMON_EVENTS * 2];

/* Calls back with each pair's mean. One that cannot be counted is left out, and the result is then
 * ESP_ERR_NOT_SUPPORTED. */
esp_err_t xtensa_perfmon_exec(const xtensa_perfmon_config_t *config);

/* Prints to the FILE `params`, or to standard output. */
void xtensa_perfmon_view_cb(void *params, uint32_t select, uint32_t mask, uint32_t value);

esp_err_t xtensa_perfmon_init(int id, uint16_t select, uint16_t mask, int kernelcnt,
                              int tracelevel);
esp_err_t xtensa_perfmon_reset(int id);
void xtensa_perfmon_start(void);
void xtensa_perfmon_stop(void);
uint32_t xtensa_perfmon_value(int id);
esp_err_t xtensa_perfmon_overflow(int id);
void xtensa_perfmon_dump(void);

#ifdef __cplusplus
}
#endif

#endif
