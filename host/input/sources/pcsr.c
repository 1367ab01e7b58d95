/* A flat profile of a Cortex-M core that is never halted: OpenOCD reads DWT_PCSR, in which the core
 * shows a PC that it has just executed. */
#include "input/gdb/compare.h"
#include "input/gdb/pace.h"
#include "input/link/openocd.h"
#include "table/sites.h"

#define DEMCR 0xE000EDFCu
#define DEMCR_TRCENA (1u << 24)
#define DWT_PCSR 0xE000101Cu
#define NO_SAMPLE UINT32_MAX /* halted, or the chip allows no debugging */
#define USUAL_RATE 2000
#define HIGHEST_REQUEST_RATE 250
#define PATIENCE_US (2 * G_TIME_SPAN_SECOND)

static const SourceOption options[] = {
    {"pcsr", NULL, "With --openocd: a flat profile of any Cortex-M firmware, without halting it",
     NULL},
    {"openocd", "[HOST:PORT]", NULL, OPENOCD_ADDRESS},
    {"rate", "HZ", NULL, NULL},
    {0},
};

typedef struct {
    Capture *capture;
    OpenOcd *openocd;
    Pace pace;
    unsigned batch;   /* reads in each request */
    bool enabled_dwt; /* and so must disable it again */
    bool absent;      /* the register has read as 0 */
    uint64_t recorded;
} Session;

/* Returns whether that changed it. */
static bool set_trace_enable(Session *session, bool enable)
{
    TargetMemory memory = openocd_memory(session->openocd, false);
    uint8_t bytes[4];
    uint32_t demcr;
    if (!memory.read(memory.probe, DEMCR, bytes, sizeof bytes, NULL))
        return false;
    memory_decode_words(&demcr, bytes, sizeof bytes, false);
    return !(demcr & DEMCR_TRCENA) == enable &&
           memory.write_word(memory.probe, DEMCR, demcr ^ DEMCR_TRCENA, NULL);
}

static void free_session(void *self)
{
    Session *session = self;
    if (session->enabled_dwt)
        set_trace_enable(session, false);
    openocd_free(session->openocd);
    g_free(session);
}

static bool start(Session *session, GError **error)
{
    Capture *capture = session->capture;
    const Image *image = compare_require_image(capture, error);
    if (!image || !pace_configure(&session->pace, capture, USUAL_RATE, error))
        return false;
    if (table_cpu(image) != FIRMPROF_CPU_CORTEX_M)
        return fail(error, "only Cortex-M cores have DWT_PCSR; use --gdb for %s", image->path);
    const char *address = settings_text(capture->settings, "openocd");
    g_autoptr(Table) table = table_build(image, NULL, error);
    if (!table || !compare_identity(capture, table, error) ||
        !(session->openocd = openocd_connect(address ? address : OPENOCD_ADDRESS, error)) ||
        !compare_code(image, openocd_memory(session->openocd, false), error))
        return false;

    session->enabled_dwt = set_trace_enable(session, true);
    session->batch = 1 + (unsigned)(G_USEC_PER_SEC / session->pace.period / HIGHEST_REQUEST_RATE);
    session->pace.period *= session->batch;
    session->pace.gentle = false;
    session->pace.never_halts = true;
    capture->profile->facts.origin = profile_string(capture->profile, "DWT_PCSR");
    pace_begin(&session->pace, capture);
    return true;
}

static void *open_session(Capture *capture, GError **error)
{
    Session *session = g_new(Session, 1);
    *session = (Session){.capture = capture};
    if (start(session, error))
        return session;
    free_session(session);
    return NULL;
}

static void add_sample(Session *session, uint32_t pc, Moment moment)
{
    Capture *capture = session->capture;
    session->absent |= !pc;
    if (!pc || pc == NO_SAMPLE) {
        moment.kind = MOMENT_LOSS;
    } else {
        bool asleep =
            site_wakes_from_sleep(modules_image(capture->modules), FIRMPROF_CPU_CORTEX_M, pc);
        SiteId site = resolver_site(capture->resolver, pc, ADDRESS_EXACT);
        Context context = {profile_add_stack(capture->profile, 0, site), .end = END_FLAT,
                           .state = asleep ? STATE_SLEEPING : STATE_RUNNING};
        moment.context = profile_add_context(capture->profile, context);
        session->recorded++;
    }
    profile_add_moment(capture->profile, &moment);
}

static bool require_samples(void *self, GError **error)
{
    const Session *session = self;
    return session->recorded ||
           fail(error, session->absent
                           ? "this core has no DWT_PCSR; --gdb samples it by halting"
                           : "DWT_PCSR gives no samples; the core is halted (tell OpenOCD to "
                             "resume), or in a sleep that turns debugging off");
}

static SourceStep step(void *self, GError **error)
{
    Session *session = self;
    Profile *profile = session->capture->profile;
    Pace *pace = &session->pace;
    if (!pace_wait(pace))
        return SOURCE_MORE;
    pace_pause(pace);
    g_autofree char *list = openocd_run(session->openocd, error,
                                        "lmap firmprof_read [lrepeat %u 0] {read_memory 0x%x 32 1}",
                                        session->batch, DWT_PCSR);
    pace_resume(pace);
    if (!list)
        return SOURCE_FAILED;

    Moment moment = pace_moment(pace);
    moment.weight /= session->batch;
    for (char *at = list, *end; profile->total.count < session->capture->sample_limit; at = end) {
        uint32_t pc = (uint32_t)g_ascii_strtoull(at, &end, 0);
        if (end == at)
            break;
        add_sample(session, pc, moment);
    }
    profile->facts.rate = pace_rate(pace) * session->batch;
    return pace->resumed - pace->began < PATIENCE_US || require_samples(session, error)
               ? SOURCE_MORE
               : SOURCE_FAILED;
}

const Source source_pcsr = {options, open_session, step, require_samples, free_session};
