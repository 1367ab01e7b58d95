/* Folded stacks, one on each line: "main;caller;leaf COUNT". */
#include <math.h>

#include "base/text.h"
#include "input/importer.h"

#define INLINED_SUFFIX "_[i]"
#define MAX_COUNT 1e15 /* whole numbers are exact in a double up to here */
#define FRACTION_SCALE 1000
/* Counts that are all this large, and so many together, are weights such as nanoseconds. */
#define LEAST_WEIGHT 1e4
#define LEAST_TOTAL_WEIGHT 1e8
#define RECOGNISED_STACKS 100
#define RECOGNISED_BYTES 4096

/* The length of the text before the number that ends line[0..length), or 0 if none does. */
static size_t split_count(const char *line, size_t length, double *count)
{
    size_t start = length;
    while (start && (g_ascii_isdigit(line[start - 1]) || line[start - 1] == '.'))
        start--;
    size_t end = start;
    while (end && g_ascii_isspace(line[end - 1]))
        end--;
    if (!end || end == start || start == length)
        return 0;
    char *parsed;
    *count = (double)strtoull(line + start, &parsed, 10);
    if (*parsed == '.')
        *count = g_ascii_strtod(line + start, &parsed);
    return parsed == line + length ? end : 0;
}

/* A blank line, a comment, or a command after a shell's prompt. */
static bool is_ignored(const char *line)
{
    const char *space = strchr(line, ' ');
    return !*line || *line == '#' ||
           (space && space > line && space[-1] == '$' &&
            !memchr(line, ';', (size_t)(space - line)));
}

/* Prose has a blank and a word after its semicolons. */
static bool has_frames(const char *line)
{
    const char *separator = strchr(line, ';');
    return separator && (separator[1] != ' ' || g_ascii_isdigit(separator[2]));
}

/* Words that happen to end in a number, as "Samples: 300" and "Run of 4 May 2026" do. */
static bool is_title(const char *line)
{
    size_t length = split_count(line, strlen(line), &(double){0}), blanks = 0;
    if (!length || strchr(")]>", line[length - 1]) || strstr(line, "::") || strstr(line, " or "))
        return false;
    for (const char *at = text_skip_blanks(line); at < line + length; at++)
        blanks += *at == ' ';
    return blanks >= 2 || line[length - 1] == ':';
}

/* Titles stand only above and below the lines that have several frames. */
static void find_body(const Lines *lines, size_t *first, size_t *end)
{
    size_t top = 0, bottom = lines->count;
    while (top < bottom && !has_frames(lines->at[top]))
        top++;
    while (top < bottom && !has_frames(lines->at[bottom - 1]))
        bottom--;
    *first = top < bottom ? top : 0;
    *end = bottom;
}

typedef struct {
    size_t first, end;           /* the lines from the first stack to the last */
    size_t body_first, body_end; /* those that cannot be titles */
    size_t stacks, others;
    bool nested, fractions;
    double least, total;
    uint64_t divisor; /* of every count */
    bool two_counts;  /* every line has one for before a change, and one for after */
} Survey;

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* What one sample adds to a count, at most. Taking weights for samples would make every share
 * look certain. */
static double sample_weight(const Survey *survey)
{
    if (survey->least < LEAST_WEIGHT || survey->total < LEAST_TOTAL_WEIGHT)
        return 1;
    return (double)survey->divisor >= LEAST_WEIGHT ? (double)survey->divisor : survey->least;
}

static bool is_title_at(const Survey *survey, const Lines *lines, size_t i)
{
    return (i < survey->body_first || i >= survey->body_end) && is_title(lines->at[i]);
}

static Survey survey_lines(const Lines *lines, size_t enough_stacks)
{
    Survey survey = {.two_counts = true, .least = INFINITY};
    find_body(lines, &survey.body_first, &survey.body_end);
    for (size_t i = 0; i < lines->count && survey.stacks < enough_stacks; i++) {
        const char *line = lines->at[i];
        if (is_ignored(line) || is_title_at(&survey, lines, i))
            continue;
        double count;
        size_t length = split_count(line, strlen(line), &count);
        if (!length) {
            survey.others++;
            continue;
        }
        survey.first = survey.stacks++ ? survey.first : i;
        survey.end = i + 1;
        survey.nested = survey.nested || strchr(line, ';');
        survey.fractions |= count != floor(count);
        survey.least = count > 0 ? fmin(survey.least, count) : survey.least;
        survey.total += count;
        survey.divisor = common_divisor(survey.divisor, (uint64_t)fmin(count, MAX_COUNT));
        survey.two_counts = survey.two_counts && split_count(line, length, &count);
    }
    return survey;
}

static bool recognise(Input *input)
{
    if (memchr(input->bytes, 0, MIN(input->size, RECOGNISED_BYTES)) &&
        !text_wide_encoding(input->bytes, input->size))
        return false;
    Survey survey = survey_lines(input_lines(input), RECOGNISED_STACKS);
    return survey.nested ? survey.others <= survey.stacks + 10 : survey.others < survey.stacks;
}

/* A frame of the line before, which the next line mostly repeats. */
typedef struct {
    size_t end;
    StackId stack;
} Step;

typedef struct {
    Profile *profile;
    GString *name;
    const char *line;
    Step *steps;
    size_t depth;
} Folder;

/* An inlined function is part of the frame that it was inlined into. */
static StackId add_inlined(Profile *profile, StackId stack, SiteId inlined)
{
    Stack top = *profile_stack(profile, stack);
    Site site = *profile_site(profile, top.site);
    Position position = *profile_position(profile, profile_site(profile, inlined)->position);
    position.outer = site.position;
    site.position = profile_add_position(profile, position);
    return profile_add_stack(profile, top.parent, profile_add_site(profile, site));
}

static StackId add_frame(Folder *folder, StackId stack, const char *name, size_t length)
{
    size_t suffix = strlen(INLINED_SUFFIX);
    bool inlined =
        stack && length > suffix && !memcmp(name + length - suffix, INLINED_SUFFIX, suffix);
    g_string_truncate(folder->name, 0);
    g_string_append_len(folder->name, name, (gssize)(inlined ? length - suffix : length));

    SiteId site = profile_add_named_site(folder->profile, folder->name->str, NULL, 0);
    return inlined ? add_inlined(folder->profile, stack, site)
                   : profile_add_stack(folder->profile, stack, site);
}

/* The stack that line[0..length) names, or 0 if it is too deep or has no names. */
static StackId add_stack(Folder *folder, const char *line, size_t length)
{
    size_t depth = 0, at = 0;
    for (; depth < folder->depth; at = folder->steps[depth++].end) {
        size_t end = folder->steps[depth].end;
        if (end >= length || line[end] != ';' ||
            memcmp(line + at, folder->line + at, end - at) != 0)
            break;
    }
    StackId stack = depth ? folder->steps[depth - 1].stack : 0;
    while (at < length) {
        const char *separator = memchr(line + at, ';', length - at);
        size_t end = separator ? (size_t)(separator - line) : length;
        if (end > at) {
            if (depth == INPUT_MAX_DEPTH)
                return 0;
            stack = add_frame(folder, stack, line + at, end - at);
            folder->steps[depth++] = (Step){end, stack};
        }
        at = end + 1;
    }
    folder->line = line;
    folder->depth = depth;
    return stack;
}

/* A leaf that firmprof's own export adds. Read as a function, sleep would count as work. */
static State take_state(const char *line, size_t *length)
{
    static const char *const leaves[STATE_COUNT] = {[STATE_MASKED] = ";[masked]",
                                                    [STATE_SLEEPING] = ";[sleep]",
                                                    [STATE_HIDDEN] = ";[hidden interrupt]"};
    for (State state = 0; state < STATE_COUNT; state++) {
        size_t size = leaves[state] ? strlen(leaves[state]) : 0;
        if (size && *length > size && !memcmp(line + *length - size, leaves[state], size)) {
            *length -= size;
            return state;
        }
    }
    return STATE_RUNNING;
}

static bool add_line(Folder *folder, const char *line, const Survey *survey, GError **error)
{
    double count = 0;
    line = text_skip_blanks(line);
    size_t length = split_count(line, strlen(line), &count);
    if (!length)
        return fail(error, "it does not end with a count, as \"main;leaf 12\" does");
    if (survey->two_counts)
        length = split_count(line, length, &(double){0});
    if (count > MAX_COUNT)
        return fail(error, "its count is above the limit of %g", MAX_COUNT);
    Context context = {.state = (uint8_t)take_state(line, &length), .end = FIRMPROF_END_ROOT};
    context.stack = add_stack(folder, line, length);
    if (!context.stack)
        return fail(error, "a stack must have 1 to %d frames", INPUT_MAX_DEPTH);

    Moment moment = {
        .count = (uint64_t)ceil(count / sample_weight(survey)),
        .weight = (uint64_t)llround(survey->fractions ? count * FRACTION_SCALE : count),
    };
    if (moment.weight + folder->profile->total.weight < moment.weight)
        return fail(error, "the counts so far add up to more than 64 bits hold");
    if (moment.count) {
        moment.context = profile_add_context(folder->profile, context);
        profile_add_moment(folder->profile, &moment);
    }
    return true;
}

static bool load(Input *input, GError **error)
{
    const Lines *lines = input_lines(input);
    Survey survey = survey_lines(lines, SIZE_MAX);
    Profile *profile = input->profile;
    bool weighted = sample_weight(&survey) > 1;
    profile->facts.unit = profile_string(profile, survey.fractions ? "thousandths"
                                                  : weighted       ? "units"
                                                                   : "samples");
    if (weighted) {
        g_autofree char *note = g_strdup_printf(
            "These counts are weights, such as nanoseconds: each %.0f is taken as one sample.",
            sample_weight(&survey));
        profile_add_note(profile, note);
    }
    if (survey.two_counts)
        profile_add_note(profile, "Each line has two counts. These are the second, from after.");

    g_autoptr(GString) name = g_string_new(NULL);
    g_autofree Step *steps = g_new(Step, INPUT_MAX_DEPTH);
    Folder folder = {profile, name, NULL, steps, 0};
    size_t titles = 0, first_title = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->at[i];
        if (i % 1024 == 0)
            input_advance(input, (size_t)(lines->at[i] - lines->storage));
        if (is_ignored(line))
            continue;
        /* Text may stand above and below the stacks, but a damaged stack is not such text. */
        if (is_title_at(&survey, lines, i)) {
            first_title = titles++ ? first_title : i;
        } else if (((i >= survey.first && i < survey.end) || has_frames(line)) &&
                   !add_line(&folder, line, &survey, error)) {
            g_prefix_error(error, "line %zu: ", i + 1);
            return false;
        }
    }
    if (titles) {
        g_autofree char *note =
            g_strdup_printf("Lines that end in a number but read as titles are left out: %zu, "
                            "from line %zu. If one is a stack, put ; after its name.",
                            titles, first_title + 1);
        profile_add_note(profile, note);
    }
    return true;
}

const Importer importer_folded = {"folded stacks", RECOGNISED_BY_LOOSE_TEXT, recognise, load};
