/* The output of GDB's `bt`, once for each sample, among any other lines:
 *
 *   #N  [0xADDRESS in ]FUNCTION[ (ARGUMENTS)][ at FILE:LINE] */
#include "base/text.h"
#include "image/names.h"
#include "input/importer.h"

#define PROMPT "(gdb) "
#define MAX_WRAPPED_LINES 64

/* Passes over what a terminal or a CI job puts before each line, as "[12:00:01.123] ". */
static const char *skip_time_stamp(const char *line)
{
    size_t length = strspn(line, "0123456789[]():.,/+-TZ ");
    while (length && line[length - 1] != ' ' && line[length - 1] != ']')
        length--;
    return line + length;
}

/* What follows "#N", or NULL. */
static const char *frame_text(const char *line, uint64_t *number)
{
    line = text_skip_blanks(skip_time_stamp(line));
    while (text_starts_with(line, PROMPT))
        line += strlen(PROMPT);
    if (line[0] != '#' || !g_ascii_isdigit(line[1]))
        return NULL;
    char *end;
    *number = g_ascii_strtoull(line + 1, &end, 10);
    return g_ascii_isspace(*end) ? text_skip_blanks(end) : NULL;
}

/* The last character of the string or character literal at `at`, or `at` for a mere apostrophe. */
static const char *skip_quoted(const char *at)
{
    const char *end = at + 1;
    while (*end && *end != *at)
        end += *end == '\\' && end[1] ? 2 : 1;
    bool literal = *end && (*at == '"' || at[1] == '\\' || end == g_utf8_next_char(at + 1));
    return literal ? end : at;
}

/* The parenthesis that closes the one at `at`, or NULL. */
static const char *skip_parentheses(const char *at)
{
    for (size_t depth = 0; *at; at++) {
        if (*at == '"' || *at == '\'')
            at = skip_quoted(at);
        else if (*at == '(')
            depth++;
        else if (*at == ')' && !--depth)
            return at;
    }
    return NULL;
}

/* The last character of an operator's name that has angle brackets in it, or `at`. */
static const char *skip_operator(const char *start, const char *at)
{
    static const char *const names[] = {"operator<=>", "operator<<", "operator>>", "operator<",
                                        "operator>"};
    if (*at != 'o' || (at > start && (g_ascii_isalnum(at[-1]) || at[-1] == '_')))
        return at;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (text_starts_with(at, names[i]))
            return at + strlen(names[i]) - 1;
    return at;
}

static bool ends_name(const char *at)
{
    return (text_starts_with(at, " (") && !text_starts_with(at, " (anonymous namespace)")) ||
           text_starts_with(at, " at ") || text_starts_with(at, " from ");
}

/* A name may have spaces, as "operator new" and "f(int) const" do. */
static const char *name_end(const char *start)
{
    size_t depth = 0;
    const char *at = start;
    for (; *at && (depth || *at != ' ' || !ends_name(at)); at++) {
        const char *closing = *at == '(' ? skip_parentheses(at) : NULL;
        if (closing)
            at = closing;
        else if (*at == '"' || *at == '\'')
            at = skip_quoted(at);
        else if (*at == '-' && at[1] == '>')
            at++;
        else if (strchr("(<[{", *at))
            depth++;
        else if (strchr(">]}", *at))
            depth -= depth > 0;
        else
            at = skip_operator(start, at);
    }
    const char *arguments = depth ? strstr(start, " (") : NULL;
    return arguments ? arguments : at;
}

/* What follows the arguments, or NULL if they do not end. */
static const char *after_arguments(const char *end_of_name)
{
    if (!text_starts_with(end_of_name, " ("))
        return end_of_name;
    const char *closing = skip_parentheses(end_of_name + 1);
    if (!closing)
        closing = g_strrstr(end_of_name, ") at ");
    return closing ? closing + 1 : NULL;
}

static const char *skip_address(const char *text, uint64_t *address)
{
    const char *at = text;
    if (text_starts_with(text, "0x") && text_hex(&at, address) && text_starts_with(at, " in "))
        return at + strlen(" in ");
    *address = 0;
    return text;
}

/* On a terminal GDB wraps a long frame, and indents the rest. Returns the last line used. */
static size_t join_frame(const Lines *lines, size_t index, GString *frame)
{
    uint64_t ignored;
    const char *first = lines->at[index], *stamp_end = skip_time_stamp(first);
    size_t stamp = stamp_end == text_skip_blanks(first) ? 0 : (size_t)(stamp_end - first);
    for (size_t limit = MIN(index + MAX_WRAPPED_LINES, lines->count - 1); index < limit; index++) {
        const char *next = lines->at[index + 1];
        next += strnlen(next, stamp);
        const char *text = text_skip_blanks(next);
        if (!*text)
            continue;
        if (text == next || frame_text(next, &ignored))
            break;
        const char *rest = after_arguments(name_end(skip_address(frame->str, &ignored)));
        if (rest && (*rest || !(text_starts_with(text, "at ") || *text == '(')))
            break;
        if (frame->str[frame->len - 1] != '(' && frame->str[frame->len - 1] != '=')
            g_string_append_c(frame, ' ');
        g_string_append(frame, text);
    }
    return index;
}

static SiteId add_frame(Input *input, const char *text, bool innermost)
{
    uint64_t address;
    text = skip_address(text, &address);
    const char *end = name_end(text), *place = after_arguments(end);
    g_autofree char *name = g_strndup(text, (size_t)(end - text));
    name[names_stem_length(name)] = '\0';

    AddressKind kind = innermost ? ADDRESS_EXACT : ADDRESS_RETURN;
    if (g_str_equal(name, "??") && modules_locate(input->modules, address, kind, &(Location){0}))
        return resolver_site(input->resolver, address, kind);

    const char *colon = place && text_starts_with(place, " at ") ? strrchr(place, ':') : NULL;
    guint64 line = 0;
    g_autofree char *file = NULL;
    if (colon && g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT32_MAX, &line, NULL))
        file = g_strndup(place + strlen(" at "), (size_t)(colon - place) - strlen(" at "));
    return profile_add_named_site(input->profile, name, file, (uint32_t)line);
}

static void end_sample(Profile *profile, GArray *sites, enum firmprof_end end)
{
    if (!sites->len)
        return;
    Context context = {.end = (uint8_t)end};
    for (guint i = sites->len; i--;)
        context.stack = profile_add_stack(profile, context.stack, g_array_index(sites, SiteId, i));
    profile_add_moment(profile,
                       &(Moment){.context = profile_add_context(profile, context), .weight = 1});
    g_array_set_size(sites, 0);
}

static bool recognise(Input *input)
{
    const Lines *lines = input_lines(input);
    for (size_t i = 0; i < lines->count; i++) {
        uint64_t number;
        const char *text = frame_text(lines->at[i], &number);
        if (text && number <= 1 &&
            (text_starts_with(text, "0x") || *name_end(text) || !strchr(text, ' ') || *text == '<'))
            return true;
    }
    return false;
}

/* Frame numbers, not blank lines, tell where a sample ends: logs gain and lose blank lines. */
static bool load(Input *input, GError **error)
{
    const Lines *lines = input_lines(input);
    Profile *profile = input->profile;
    profile->facts.unit = profile_string(profile, "samples");
    profile->facts.unfinished = true;
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(SiteId));
    g_autoptr(GString) frame = g_string_new(NULL);
    uint64_t number, previous = 0;
    size_t stopped = 0;

    for (size_t i = 0; i < lines->count; i++) {
        if (i % 1024 == 0)
            input_advance(input, (size_t)(lines->at[i] - lines->storage));
        const char *text = frame_text(lines->at[i], &number);
        if (!text || !*text) {
            const char *remark = skip_time_stamp(lines->at[i]);
            stopped += text_starts_with(remark, "Backtrace stopped");
            if (text_starts_with(remark, "(More stack frames follow"))
                end_sample(profile, sites, FIRMPROF_END_TOO_DEEP);
            continue;
        }
        if (number <= previous)
            end_sample(profile, sites, FIRMPROF_END_ROOT);
        if (sites->len == INPUT_MAX_DEPTH)
            return fail(error, "line %zu: a stack has more than %d frames", i + 1, INPUT_MAX_DEPTH);
        previous = number;
        i = join_frame(lines, i, g_string_assign(frame, text));
        SiteId site = add_frame(input, frame->str, !sites->len);
        g_array_append_val(sites, site);
    }
    end_sample(profile, sites, FIRMPROF_END_ROOT);
    if (stopped) {
        g_autofree char *note = g_strdup_printf(
            "Stacks that end with GDB's \"Backtrace stopped\", and may lack callers: %zu.",
            stopped);
        profile_add_note(profile, note);
    }
    return true;
}

const Importer importer_gdb_log = {"GDB backtraces", RECOGNISED_BY_TEXT, recognise, load};
