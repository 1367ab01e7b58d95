#include "input/link/scanner.h"

#include "base/lines.h"
#include "base/text.h"
#include "common/link.h"

#define LONGEST_LINE 4096

void scanner_init(Scanner *scanner)
{
    scanner->binary = g_string_new(NULL);
    scanner->decoded = g_string_new(NULL);
    scanner->line = g_string_new(NULL);
    scanner->digits = g_string_new(NULL);
}

void scanner_clear(Scanner *scanner)
{
    g_string_free(scanner->binary, TRUE);
    g_string_free(scanner->decoded, TRUE);
    g_string_free(scanner->line, TRUE);
    g_string_free(scanner->digits, TRUE);
}

static bool reads_as_text(const GString *line)
{
    bool unicode = g_utf8_validate_len(line->str, line->len, NULL);
    size_t odd = 0;
    for (const char *at = line->str; at != line->str + line->len; at++)
        odd +=
            *at & 0x80 ? !unicode : g_ascii_iscntrl(*at) && !g_ascii_isspace(*at) && *at != '\x1B';
    return odd * 8 < line->len;
}

static void show_line(const Scanner *scanner)
{
    g_autoptr(Lines) lines = lines_decode(scanner->line->str, scanner->line->len);
    for (char **line = lines->at; *line; line++) {
        g_autofree char *printable = text_printable(g_strdelimit(*line, "\t", ' '));
        scanner->log(scanner->data, printable);
    }
}

static void end_line(Scanner *scanner)
{
    if (reads_as_text(scanner->line)) {
        scanner->text += scanner->line->len;
        if (scanner->log)
            show_line(scanner);
    } else {
        scanner->noise += scanner->line->len;
    }
    g_string_truncate(scanner->line, 0);
}

/* Each line is decoded afresh, so damage in one does not shift the next. */
static void end_digits(Scanner *scanner)
{
    GString *decoded = scanner->decoded;
    size_t size = decoded->len;
    g_string_set_size(decoded, size + scanner->digits->len);
    size += g_base64_decode_step(scanner->digits->str, scanner->digits->len,
                                 (guchar *)decoded->str + size, &(gint){0}, &(guint){0});
    g_string_truncate(decoded, size);
    g_string_truncate(scanner->digits, 0);
    scanner->state = SCAN_LINE_END;
}

static bool is_digit(uint8_t byte)
{
    return g_ascii_isalnum(byte) || byte == '+' || byte == '/' || byte == '=';
}

static void take_log_byte(Scanner *scanner, char byte)
{
    GString *line = scanner->line;
    size_t mark = FIRMPROF_LINE_MARK_BYTES;
    scanner->state = SCAN_LOG;
    g_string_append_c(line, byte);
    if (line->len >= mark && !memcmp(line->str + line->len - mark, FIRMPROF_LINE_MARK, mark)) {
        /* What came before is the start of a log line that this one has cut into. */
        g_string_truncate(line, line->len - mark);
        scanner->state = SCAN_DIGITS;
        scanner->marks++;
    }
    if (byte == '\n' || (line->len >= LONGEST_LINE && !strchr(FIRMPROF_LINE_MARK, byte)) ||
        line->len >= 2 * LONGEST_LINE)
        end_line(scanner);
}

static void take_text(Scanner *scanner, const uint8_t *at, const uint8_t *end)
{
    while (at != end) {
        if (scanner->state == SCAN_DIGITS) {
            const uint8_t *start = at;
            while (at != end && is_digit(*at))
                at++;
            g_string_append_len(scanner->digits, (const char *)start, at - start);
            if (at != end || scanner->digits->len > LONGEST_LINE)
                end_digits(scanner);
        } else if (scanner->state == SCAN_LINE_END && (*at == '\r' || *at == '\n')) {
            scanner->state = *at++ == '\n' ? SCAN_LOG : SCAN_LINE_END;
        } else {
            take_log_byte(scanner, (char)*at++);
        }
    }
}

/* Hands on the packets in `pending`, and leaves in it what may be the start of another. */
static bool take_packets(Scanner *scanner, GString *pending, bool more, GError **error)
{
    Cursor bytes = cursor_over(pending->str, pending->len);
    for (bool found = true; found;) {
        const uint8_t *start = bytes.at;
        Packet packet;
        found = packet_next(&bytes, more, &packet);
        if (pending == scanner->binary)
            take_text(scanner, start, found ? packet.bytes : bytes.at);
        scanner->packets += found;
        if (found && !scanner->packet(scanner->data, &packet, error))
            return false;
    }
    g_string_erase(pending, 0, (gssize)(pending->len - cursor_left(&bytes)));
    return true;
}

/* A false start can hide whole packets behind it until the end, so only what follows them counts.
 */
static bool ends_within_packet(const GString *pending)
{
    Cursor bytes = cursor_over(pending->str, pending->len), rest = bytes;
    Packet packet;
    while (packet_next(&bytes, false, &packet))
        rest = bytes;
    packet_next(&rest, true, &packet);
    return cursor_left(&rest) > 0;
}

/* The end of a capture may cut one of the device's lines within its mark. */
static void drop_cut_mark(GString *line)
{
    for (size_t size = MIN(line->len, FIRMPROF_LINE_MARK_BYTES); size; size--)
        if (!memcmp(line->str + line->len - size, FIRMPROF_LINE_MARK, size)) {
            g_string_truncate(line, line->len - size);
            return;
        }
}

bool scanner_take(Scanner *scanner, const uint8_t *bytes, size_t size, bool more, GError **error)
{
    scanner->bytes += size;
    if (size)
        g_string_append_len(scanner->binary, (const char *)bytes, (gssize)size);
    scanner->cut = !more && ends_within_packet(scanner->binary);
    if (!take_packets(scanner, scanner->binary, more, error))
        return false;
    if (!more) {
        end_digits(scanner);
        drop_cut_mark(scanner->line);
        if (scanner->line->len)
            end_line(scanner);
        scanner->cut |= ends_within_packet(scanner->decoded);
    }
    return take_packets(scanner, scanner->decoded, more, error);
}
