#include "input/gdb/compare.h"

#define PIECE_BYTES 504u /* one request to any server */
#define MOST_PIECES 64u

typedef struct {
    uint32_t address, size;
} Piece;

/* Code that start-up copies to RAM may not be there yet. */
static GArray *list_pieces(const Image *image, bool copied_too)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    uint64_t covered = 0;
    for (size_t i = 0; i < image->function_count; i++) {
        const Symbol *function = &image->functions[i];
        const Section *section = image_section_at(image, function->address);
        if (!section || !section->bytes || !section->executable ||
            (!copied_too && section->load_address != section->address))
            continue;
        uint64_t end = (section->address + section->size) & ~(uint64_t)3;
        uint64_t at = MAX(MAX(covered, function->address & ~(uint64_t)3),
                          (section->address + 3) & ~(uint64_t)3);
        for (; at < MIN(function->address + function->size, end); covered = at) {
            Piece piece = {(uint32_t)at, (uint32_t)MIN(PIECE_BYTES, end - at)};
            g_array_append_val(pieces, piece);
            at += piece.size;
        }
    }
    return pieces;
}

/* Between the functions lies what is stamped after linking, such as checksums. */
static const Symbol *first_difference(const Image *image, Piece piece, const uint8_t *found)
{
    const uint8_t *expected = image_bytes(image, piece.address, piece.size);
    for (uint32_t i = 0; expected && i < piece.size; i++) {
        const Symbol *function =
            expected[i] == found[i] ? NULL : image_function_at(image, piece.address + i);
        if (function && function->sized)
            return function;
    }
    return NULL;
}

bool compare_code(const Image *image, TargetMemory memory, GError **error)
{
    g_autoptr(GArray) in_place = list_pieces(image, false);
    g_autoptr(GArray) pieces = in_place->len ? g_array_ref(in_place) : list_pieces(image, true);
    static const uint8_t zeros[PIECE_BYTES]; /* what OpenOCD gives for a failed read */
    unsigned count = MIN(pieces->len, MOST_PIECES), readable = 0;
    for (unsigned i = 0; i < count; i++) {
        Piece piece =
            g_array_index(pieces, Piece, (uint64_t)i * (pieces->len - 1) / MAX(count - 1, 1));
        uint8_t found[PIECE_BYTES];
        if (!memory.read(memory.probe, piece.address, found, piece.size, NULL) ||
            !memcmp(found, zeros, piece.size))
            continue;
        readable++;
        const Symbol *function = first_difference(image, piece, found);
        if (function)
            return fail(error,
                        "the target does not run %s: their code differs in %s, at 0x%08x; give "
                        "the ELF that was flashed, or flash this one",
                        image->path, function->name, (uint32_t)function->address);
    }
    return 2 * readable > count ||
           fail(error,
                "the target has no readable code where %s has; give the ELF that was flashed, "
                "and check that the chip is not read-protected",
                image->path);
}

const Image *compare_require_image(const Capture *capture, GError **error)
{
    const Image *image = modules_image(capture->modules);
    if (capture_require_elf(capture, error) && !image)
        fail(error, "--elf must name the linked ELF that the target runs");
    return image && image_require_symbols(image, error) ? image : NULL;
}

bool compare_identity(Capture *capture, const Table *table, GError **error)
{
    Facts *facts = &capture->profile->facts;
    uint64_t identity = (uint64_t)table->packed->identity[1] << 32 | table->packed->identity[0];
    if (facts->identity && facts->identity != identity)
        return fail(error, "the earlier samples are of another build; record this one into a file "
                           "of its own, without --append");
    facts->identity = identity;
    return true;
}
