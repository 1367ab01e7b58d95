/* Each test gives its settings as flags. */
#pragma once

#ifndef SDK_VERSION
#define SDK_VERSION 0x50500
#endif
#ifndef CONFIG_FIRMPROF_RING_BYTES
#define CONFIG_FIRMPROF_RING_BYTES 2048
#endif
#define CONFIG_FIRMPROF_MAX_DEPTH 90
#define CONFIG_ESP_CONSOLE_UART 1
#define CONFIG_ESP_CONSOLE_UART_NUM 0
