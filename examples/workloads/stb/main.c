/* A display's work: it draws text over a gradient, scales it, and codes it as PNG and JPEG. */
#include <stdlib.h>
#include <string.h>

#include "../workload.h"
#include "libraries.h"

#ifndef WORKLOAD_ROUNDS
#ifdef __ARM_FP
#define WORKLOAD_ROUNDS 18
#else
#define WORKLOAD_ROUNDS 3
#endif
#endif

enum {
    WIDTH = 128,
    HEIGHT = 48,
    RGB = 3,
    BASELINE = 34,
    JPEG_QUALITY = 90,
    JPEG_MEAN_ERROR = 8
};

typedef struct {
    unsigned char bytes[WIDTH * HEIGHT * RGB];
    int size;
} File;

static stbtt_fontinfo font;
static unsigned char screen[HEIGHT][WIDTH][RGB];
static unsigned char thumbnail[HEIGHT / 2][WIDTH / 2][RGB];
static File file;

static void draw_gradient(unsigned phase)
{
    for (unsigned y = 0; y < HEIGHT; y++)
        for (unsigned x = 0; x < WIDTH; x++) {
            screen[y][x][0] = (unsigned char)x;
            screen[y][x][1] = (unsigned char)(2 * y + phase % 32);
            screen[y][x][2] = (unsigned char)(x / 2 + y);
        }
}

/* Gives the number of pixels that the glyph covers. */
static int draw_glyph(char character, int pen, float scale)
{
    int width, height, left, top, covered = 0;
    unsigned char *ink =
        stbtt_GetCodepointBitmap(&font, scale, scale, character, &width, &height, &left, &top);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            unsigned char *pixel = screen[BASELINE + top + y][pen + left + x];
            int alpha = ink[y * width + x];
            for (int channel = 0; channel < RGB; channel++)
                pixel[channel] += (unsigned char)((255 - pixel[channel]) * alpha / 255);
            covered += alpha > 127;
        }
    stbtt_FreeBitmap(ink, NULL);
    return covered;
}

static bool draw_text(const char *text)
{
    float scale = stbtt_ScaleForPixelHeight(&font, 24);
    bool inked = true;
    for (int pen = 4; *text; text++, pen += 13)
        inked &= draw_glyph(*text, pen, scale) > 10;
    return inked;
}

static void append(void *context, void *bytes, int size)
{
    File *to = context;
    if (to->size + size > (int)sizeof to->bytes)
        abort();
    memcpy(to->bytes + to->size, bytes, (size_t)size);
    to->size += size;
}

/* Decodes the file, empties it, and compares the picture with the one that was written. */
static bool reads_back(const unsigned char *expected, int size, int mean_error)
{
    int width, height, error = 0;
    unsigned char *pixels =
        stbi_load_from_memory(file.bytes, file.size, &width, &height, NULL, RGB);
    bool fits = pixels && width * height * RGB == size;
    for (int i = 0; fits && i < size; i++)
        error += abs(pixels[i] - expected[i]);
    stbi_image_free(pixels);
    file.size = 0;
    return fits && error <= mean_error * size;
}

static bool display_round(unsigned number)
{
    static const char *const labels[] = {"Boiler@68", "Wind&Rain", "Queue#305"};
    draw_gradient(number);
    return draw_text(labels[number % 3]) &&
           stbi_write_jpg_to_func(append, &file, WIDTH, HEIGHT, RGB, screen, JPEG_QUALITY) &&
           reads_back(&screen[0][0][0], sizeof screen, JPEG_MEAN_ERROR) &&
           stbir_resize_uint8(&screen[0][0][0], WIDTH, HEIGHT, 0, &thumbnail[0][0][0], WIDTH / 2,
                              HEIGHT / 2, 0, RGB) &&
           stbi_write_png_to_func(append, &file, WIDTH / 2, HEIGHT / 2, RGB, thumbnail, 0) &&
           reads_back(&thumbnail[0][0][0], sizeof thumbnail, 0);
}

int main(void)
{
    if (!stbtt_InitFont(&font, font_file, 0))
        return 3;
    return workload_profile(display_round, WORKLOAD_ROUNDS);
}
