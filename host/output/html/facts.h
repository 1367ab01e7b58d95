/* A page's names and words, as the JSON that profile.js calls Facts. */
#pragma once

#include "output/html/packed.h"

/* Safe inside a script element. Free with g_free. */
char *html_facts(View *view, const char *title, const GArray *listings, const Packed *packed);
