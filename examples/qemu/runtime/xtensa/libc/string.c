/* <string.h> and <ctype.h>. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) Word;

void *memcpy(void *to, const void *from, size_t size)
{
    size_t at = 0;
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0)
        for (; size - at >= 4; at += 4)
            ((Word *)to)[at / 4] = ((const Word *)from)[at / 4];
    for (; at < size; at++)
        ((char *)to)[at] = ((const char *)from)[at];
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return memcpy(to, from, size);
    while (size--)
        ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

void *memset(void *to, int value, size_t size)
{
    while (size--)
        ((char *)to)[size] = (char)value;
    return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
    for (const unsigned char *a = left, *b = right; size--; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

void *memchr(const void *bytes, int value, size_t size)
{
    for (const char *at = bytes; size--; at++)
        if (*at == (char)value)
            return (void *)at;
    return NULL;
}

size_t strnlen(const char *text, size_t most)
{
    size_t length = 0;
    while (length < most && text[length])
        length++;
    return length;
}

size_t strlen(const char *text)
{
    return strnlen(text, SIZE_MAX);
}

int strncmp(const char *a, const char *b, size_t most)
{
    for (; most && *a && *a == *b; most--)
        a++, b++;
    return most ? (unsigned char)*a - (unsigned char)*b : 0;
}

int strcmp(const char *a, const char *b)
{
    return strncmp(a, b, SIZE_MAX);
}

char *stpcpy(char *to, const char *from)
{
    while ((*to = *from++))
        to++;
    return to;
}

char *strcpy(char *to, const char *from)
{
    stpcpy(to, from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size)
{
    return memcpy(memset(to, 0, size), from, strnlen(from, size));
}

char *strncat(char *to, const char *from, size_t most)
{
    size_t length = strnlen(from, most);
    ((char *)memcpy(to + strlen(to), from, length))[length] = 0;
    return to;
}

char *strcat(char *to, const char *from)
{
    stpcpy(to + strlen(to), from);
    return to;
}

char *strdup(const char *text)
{
    char *copy = malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

char *strchr(const char *text, int character)
{
    for (; *text != (char)character; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strrchr(const char *text, int character)
{
    for (size_t at = strlen(text) + 1; at--;)
        if (text[at] == (char)character)
            return (char *)text + at;
    return NULL;
}

char *strstr(const char *text, const char *part)
{
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

size_t strspn(const char *text, const char *set)
{
    size_t length = 0;
    while (text[length] && strchr(set, text[length]))
        length++;
    return length;
}

size_t strcspn(const char *text, const char *set)
{
    size_t length = 0;
    while (!strchr(set, text[length]))
        length++;
    return length;
}

char *strpbrk(const char *text, const char *set)
{
    text += strcspn(text, set);
    return *text ? (char *)text : NULL;
}

char *strtok(char *text, const char *separators)
{
    static char *rest = "";
    text = text ? text : rest;
    text += strspn(text, separators);
    rest = text + strcspn(text, separators);
    if (*rest)
        *rest++ = 0;
    return *text ? text : NULL;
}

/* The table behind picolibc's macros, which starts at EOF. */
#define CLASS(first, last, flags) [(first) + 1 ...(last) + 1] = (char)(flags)
const char _ctype_[257] = {
    CLASS(0, 8, _C),          CLASS('\t', '\r', _C | _S), CLASS(14, 31, _C),
    CLASS(' ', ' ', _S | _B), CLASS('!', '/', _P),        CLASS('0', '9', _N),
    CLASS(':', '@', _P),      CLASS('A', 'F', _U | _X),   CLASS('G', 'Z', _U),
    CLASS('[', '`', _P),      CLASS('a', 'f', _L | _X),   CLASS('g', 'z', _L),
    CLASS('{', '~', _P),      CLASS(127, 127, _C),
};

/* clang-format off */
#define AS_FUNCTION(name) int (name)(int character) { return name(character); }
AS_FUNCTION(isalnum) AS_FUNCTION(isalpha) AS_FUNCTION(iscntrl) AS_FUNCTION(isdigit)
AS_FUNCTION(isgraph) AS_FUNCTION(islower) AS_FUNCTION(isprint) AS_FUNCTION(ispunct)
AS_FUNCTION(isspace) AS_FUNCTION(isupper) AS_FUNCTION(isxdigit)
AS_FUNCTION(tolower) AS_FUNCTION(toupper)
