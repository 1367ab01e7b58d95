/* <stdio.h>: formatting by stb_sprintf, the console, and files for writing. */
#include <ctype.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#include <stb/stb_sprintf.h>

struct host_file {
    FILE stream;
    int number;
};

static int put_in_file(char character, FILE *stream)
{
    return write(((struct host_file *)stream)->number, &character, 1) == 1 ? 0 : EOF;
}

FILE *fopen(const char *path, const char *mode)
{
    int number = open(path, *mode == 'w' ? O_WRONLY : O_RDONLY);
    struct host_file *file = number < 0 ? NULL : malloc(sizeof *file);
    if (file)
        *file = (struct host_file){FDEV_SETUP_STREAM(put_in_file, NULL, NULL, __SWR), number};
    return (FILE *)file;
}

int fclose(FILE *stream)
{
    int result = close(((struct host_file *)stream)->number);
    free(stream);
    return result;
}

int fputc(int character, FILE *stream)
{
    if (stream->put((char)character, stream) >= 0)
        return (unsigned char)character;
    stream->flags |= __SERR;
    return EOF;
}

size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream)
{
    for (size_t i = 0; i < size * count; i++)
        if (fputc(((const char *)bytes)[i], stream) == EOF)
            return i / size;
    return count;
}

static char *put_formatted(const char *text, void *stream, int length)
{
    fwrite(text, 1, (size_t)length, stream);
    return (char *)text;
}

int vfprintf(FILE *stream, const char *format, va_list list)
{
    char buffer[STB_SPRINTF_MIN];
    return stbsp_vsprintfcb(put_formatted, stream, buffer, format, list);
}

int vsnprintf(char *to, size_t size, const char *format, va_list list)
{
    return stbsp_vsnprintf(size ? to : NULL, (int)size, format, list);
}

static void store(void *to, size_t size, unsigned long long value)
{
    memcpy(to, &value, size);
}

/* Numbers and words, with no widths or sets. */
int vsscanf(const char *text, const char *format, va_list list)
{
    int count = 0;
    for (char *end; *format; format++, text = end) {
        end = (char *)text + strspn(text, " \t\r\n");
        if (isspace(*format))
            continue;
        if (*format != '%' || *++format == '%') {
            end = (char *)text + 1;
            if (*text != *format)
                break;
            continue;
        }
        size_t longs = strspn(format, "l"), shorts = strspn(format, "h");
        format += longs + shorts;
        void *to = va_arg(list, void *);
        if (*format == 's') {
            text = end;
            end += strcspn(text, " \t\r\n");
            ((char *)memcpy(to, text, (size_t)(end - text)))[end - text] = 0;
        } else if (*format == 'c') {
            end = (char *)text + ((*(char *)to = *text) != 0);
        } else if (strchr("efg", *format) && longs) {
            *(double *)to = strtod(text, &end);
        } else if (strchr("efg", *format)) {
            *(float *)to = strtof(text, &end);
        } else {
            int base = strchr("xXp", *format) ? 16 : *format == 'o' ? 8 : *format == 'i' ? 0 : 10;
            store(to, longs == 2 ? 8 : 4u >> shorts, strtoull(text, &end, base));
        }
        if (end == text)
            break;
        count++;
    }
    return count;
}

/* clang-format off */
#define VARIADIC(call) \
    { va_list list; va_start(list, format); int result = call; va_end(list); return result; }
int printf(const char *format, ...) VARIADIC(vfprintf(stdout, format, list))
int fprintf(FILE *stream, const char *format, ...) VARIADIC(vfprintf(stream, format, list))
int sprintf(char *to, const char *format, ...) VARIADIC(stbsp_vsprintf(to, format, list))
int snprintf(char *to, size_t n, const char *format, ...) VARIADIC(vsnprintf(to, n, format, list))
int sscanf(const char *text, const char *format, ...) VARIADIC(vsscanf(text, format, list))
int vprintf(const char *format, va_list list) { return vfprintf(stdout, format, list); }
int vsprintf(char *to, const char *format, va_list va) { return stbsp_vsprintf(to, format, va); }
int fputs(const char *text, FILE *stream) { return fwrite(text, strlen(text), 1, stream) ? 0 : EOF; }
int puts(const char *text) { return printf("%s\n", text); }
int (putchar)(int character) { return fputc(character, stdout); }
int fflush(FILE *stream) { (void)stream; return 0; }
