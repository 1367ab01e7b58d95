#include "image/image.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "image/handles.h"
#include "image/spans.h"

typedef struct {
    Image image;
    GBytes *file;
    char *scratch; /* libelf writes to an ELF in memory when it decompresses a section */
    Elf *elf;
    Dwarf *dwarf;
    GArray *sections, *section_spans;
    SymbolTable *symbols;
} ImageFile;

static const ImageFile *file_of(const Image *image)
{
    return (const ImageFile *)image;
}

static bool fits(uint64_t offset, uint64_t length, size_t file_size)
{
    return offset <= file_size && length <= file_size - offset;
}

static bool fail_truncated(const ImageFile *self, GError **error)
{
    return fail(error, "%s is cut short or damaged at %zu bytes; copy or link it again",
                self->image.path, g_bytes_get_size(self->file));
}

static uint64_t load_address(Elf *elf, const GElf_Shdr *section)
{
    GElf_Phdr segment;
    for (int i = 0; section->sh_type != SHT_NOBITS && gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && section->sh_offset >= segment.p_offset &&
            section->sh_offset - segment.p_offset < segment.p_filesz)
            return segment.p_paddr + (section->sh_offset - segment.p_offset);
    return section->sh_addr;
}

static int compare_sections(const void *left, const void *right)
{
    const Section *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static const char *section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(elf, &names) ? NULL : elf_strptr(elf, names, header->sh_name);
    return name ? name : "";
}

static bool read_sections(ImageFile *self, GError **error)
{
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(self->file, &size);
    for (Elf_Scn *raw = NULL; (raw = elf_nextscn(self->elf, raw));) {
        GElf_Shdr header;
        if (!gelf_getshdr(raw, &header))
            return fail_truncated(self, error);
        bool stored = header.sh_type != SHT_NOBITS;
        if (stored && !fits(header.sh_offset, header.sh_size, size))
            return fail_truncated(self, error);
        if (!(header.sh_flags & SHF_ALLOC) || !header.sh_size ||
            (!stored && header.sh_flags & SHF_TLS))
            continue;
        Section section = {
            .name = section_name(self->elf, &header),
            .address = header.sh_addr,
            .size = header.sh_size,
            .load_address = load_address(self->elf, &header),
            .file_offset = header.sh_offset,
            .alignment = header.sh_addralign,
            .bytes = stored ? bytes + header.sh_offset : NULL,
            .executable = header.sh_flags & SHF_EXECINSTR,
            .writable = header.sh_flags & SHF_WRITE,
        };
        g_array_append_val(self->sections, section);
    }
    g_array_sort(self->sections, compare_sections);
    for (guint i = 0; i < self->sections->len; i++) {
        const Section *section = &g_array_index(self->sections, Section, i);
        spans_add(self->section_spans, section->address, section->address + section->size, i);
    }
    spans_index(self->section_spans);
    return true;
}

static bool read_image(ImageFile *self, GError **error)
{
    Image *image = &self->image;
    size_t size;
    const char *bytes = g_bytes_get_data(self->file, &size);
    if (!size)
        return fail(error, "%s is empty; give the ELF file that the linker wrote", image->path);
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return fail(error,
                    "%s is not an ELF file; give the file that the linker wrote, not a .bin, "
                    ".hex or .uf2 made from it",
                    image->path);
    GElf_Ehdr header;
    if (!gelf_getehdr(self->elf, &header) ||
        !fits(header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize, size))
        return fail_truncated(self, error);
    if (!read_sections(self, error))
        return false;

    image->machine = header.e_machine;
    image->flags = header.e_flags;
    image->address_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    image->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    image->relocatable = header.e_type == ET_REL;
    image->entry = header.e_entry;
    image->sections = (const Section *)self->sections->data;
    image->section_count = self->sections->len;

    symbols_read(self->symbols, self->elf, image->machine);
    image->has_symbols = self->symbols->entries->len;
    if (image->relocatable)
        return true;
    symbols_index(self->symbols);
    image->functions = (const Symbol *)self->symbols->functions->data;
    image->function_count = self->symbols->functions->len;
    image->mappings = (const Mapping *)self->symbols->mappings->data;
    image->mapping_count = self->symbols->mappings->len;

    self->dwarf = dwarf_begin_elf(self->elf, DWARF_C_READ, NULL);
    image->has_debug_info = self->dwarf && image_section_data(image, ".debug_info", &size);
    return true;
}

static Image *adopt(GBytes *bytes, char *scratch, Elf *elf, const char *path, GError **error)
{
    ImageFile *self = g_new0(ImageFile, 1);
    g_autoptr(Image) image = &self->image;
    image->path = g_strdup(path);
    self->file = bytes;
    self->scratch = scratch;
    self->elf = elf;
    self->sections = g_array_new(FALSE, FALSE, sizeof(Section));
    self->section_spans = spans_new();
    self->symbols = symbols_new();
    return read_image(self, error) ? g_steal_pointer(&image) : NULL;
}

Image *image_open(const char *path, GError **error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 || g_file_test(path, G_FILE_TEST_IS_DIR)) {
        fail(error, "cannot read %s: %s", path, g_strerror(descriptor < 0 ? errno : EISDIR));
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    Image *image = NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(descriptor, FALSE, error);
    if (mapped) {
        elf_version(EV_CURRENT);
        Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
        elf_cntl(elf, ELF_C_FDREAD);
        image = adopt(g_mapped_file_get_bytes(mapped), NULL, elf, path, error);
    } else {
        g_prefix_error(error, "cannot read %s: ", path);
    }
    close(descriptor);
    return image;
}

Image *image_from_bytes(GBytes *bytes, const char *path, GError **error)
{
    size_t size = g_bytes_get_size(bytes);
    char *scratch = g_memdup2(g_bytes_get_data(bytes, NULL), size);
    elf_version(EV_CURRENT);
    return adopt(g_bytes_ref(bytes), scratch, elf_memory(scratch, size), path, error);
}

void image_free(Image *image)
{
    ImageFile *self = (ImageFile *)image;
    if (!self)
        return;
    symbols_free(self->symbols);
    g_array_unref(self->sections);
    g_array_unref(self->section_spans);
    dwarf_end(self->dwarf);
    elf_end(self->elf);
    g_free(self->scratch);
    g_bytes_unref(self->file);
    g_free((char *)image->path);
    g_free(self);
}

bool image_require_symbols(const Image *image, GError **error)
{
    if (image->relocatable)
        return fail(error, "%s is an object file; give the linked ELF", image->path);
    return image->has_symbols ||
           fail(error,
                "%s is stripped of its symbols; give the ELF from before 'strip', or link "
                "without -s",
                image->path);
}

bool image_require_debug_info(const Image *image, GError **error)
{
    return image_require_symbols(image, error) &&
           (image->has_debug_info ||
            fail(error,
                 "%s has no debug information; compile with -g, which does not change the code, "
                 "and do not strip it",
                 image->path));
}

const Section *image_section_at(const Image *image, uint64_t address)
{
    const Span *span = spans_find(file_of(image)->section_spans, address);
    return span ? &image->sections[span->value] : NULL;
}

const Section *image_section_named(const Image *image, const char *name)
{
    for (size_t i = 0; i < image->section_count; i++)
        if (g_str_equal(image->sections[i].name, name))
            return &image->sections[i];
    return NULL;
}

const uint8_t *image_bytes(const Image *image, uint64_t address, size_t size)
{
    const Section *section = image_section_at(image, address);
    if (!section || !section->bytes || !fits(address - section->address, size, section->size))
        return NULL;
    return section->bytes + (address - section->address);
}

const Symbol *image_function_at(const Image *image, uint64_t address)
{
    return symbols_function_at(file_of(image)->symbols, address);
}

const Symbol *image_function_like(const Image *image, const char *name, uint64_t address,
                                  uint64_t size)
{
    const Symbol *there = image_function_at(image, address);
    if (there && there->size == size && !g_strcmp0(there->name, name))
        return there;
    for (size_t i = 0; i < image->function_count; i++)
        if (image->functions[i].size == size && !g_strcmp0(image->functions[i].name, name))
            return &image->functions[i];
    return NULL;
}

const Symbol *image_symbol(const Image *image, const char *name)
{
    return symbols_named(file_of(image)->symbols, name);
}

char image_mapping_at(const Image *image, uint64_t address)
{
    return symbols_mapping_at(file_of(image)->symbols, address);
}

Elf *image_elf(const Image *image)
{
    return file_of(image)->elf;
}

Dwarf *image_dwarf(const Image *image)
{
    return file_of(image)->dwarf;
}

SymbolTable *image_symbols(const Image *image)
{
    return file_of(image)->symbols;
}

GBytes *image_file(const Image *image)
{
    return file_of(image)->file;
}

const uint8_t *image_section_data(const Image *image, const char *name, size_t *size)
{
    Elf *elf = image_elf(image);
    *size = 0;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            continue;
        /* libdw has already decompressed any .zdebug_NAME in place. */
        const char *found = section_name(elf, &header);
        if (!g_str_equal(found, name) &&
            !(g_str_has_prefix(found, ".zdebug") && g_str_equal(found + 2, name + 1)))
            continue;
        if (header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0)
            return NULL;
        Elf_Data *data = elf_getdata(section, NULL);
        if (!data || !data->d_buf)
            return NULL;
        *size = data->d_size;
        return data->d_buf;
    }
    return NULL;
}
