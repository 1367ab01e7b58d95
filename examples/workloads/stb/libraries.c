/* The stb libraries of Debian's libstb-dev, and a font from fonts-dejavu-core. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_TRUETYPE_IMPLEMENTATION
#include "libraries.h"

__asm__(".pushsection .rodata.font, \"a\"\n"
        ".global font_file\n"
        "font_file: .incbin \"/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf\"\n"
        ".popsection");
