/* The stream through the application trace channel, which OpenOCD reads without halting. */
#ifndef FIRMPROF_OS_ESP_IDF_APP_TRACE_H
#define FIRMPROF_OS_ESP_IDF_APP_TRACE_H

#include "../../contract/transport.h"

#if !defined(CONFIG_APPTRACE_DEST_JTAG)
#error "firmprof's application trace output needs CONFIG_APPTRACE_DEST_JTAG"
#elif defined(CONFIG_APPTRACE_SV_ENABLE)
#error "firmprof cannot share the trace channel: turn CONFIG_APPTRACE_SV_ENABLE off"
#endif

#include "esp_app_trace.h"

#define FIRMPROF_TRANSPORT_BLOCKS 1
#define FIRMPROF_TRANSPORT_FLUSHES 1

/* The host sees a block only once it is flushed or full, and a block holds up to 16 KB. */
#define FIRMPROF_TRACE_FLUSH_BYTES 2048
#define FIRMPROF_TRACE_LAST_WAIT_US 100000

static size_t firmprof_trace_unflushed;

FIRMPROF_INLINE bool firmprof_transport_open(void)
{
    return true;
}

FIRMPROF_INLINE void firmprof_trace_flush(uint32_t wait_us)
{
    if (firmprof_trace_unflushed && esp_apptrace_flush(ESP_APPTRACE_DEST_JTAG, wait_us) == ESP_OK)
        firmprof_trace_unflushed = 0;
}

FIRMPROF_INLINE void firmprof_transport_flush(void)
{
    if (esp_apptrace_host_is_connected(ESP_APPTRACE_DEST_JTAG))
        firmprof_trace_flush(FIRMPROF_TRACE_LAST_WAIT_US);
}

FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    if (!esp_apptrace_host_is_connected(ESP_APPTRACE_DEST_JTAG) ||
        esp_apptrace_write(ESP_APPTRACE_DEST_JTAG, bytes, size, 0) != ESP_OK)
        return 0;
    firmprof_trace_unflushed += size;
    if (firmprof_trace_unflushed >= FIRMPROF_TRACE_FLUSH_BYTES)
        firmprof_trace_flush(0);
    return size;
}

#endif
