#pragma once

#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_WRITE_NO_STDIO

/* By full path: /usr/include also holds the host's C library. */
#include "/usr/include/stb/stb_image.h"
#include "/usr/include/stb/stb_image_resize.h"
#include "/usr/include/stb/stb_image_write.h"
#include "/usr/include/stb/stb_truetype.h"

extern const unsigned char font_file[];
