/* How text for a person is dressed. */
#ifndef CLIENTS_OUTPUT_STYLE_H
#define CLIENTS_OUTPUT_STYLE_H

#include "base/buffer.h"

typedef enum ColorChoice {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER,
} ColorChoice;

/* All zeroes is plain text. */
typedef struct Style {
    bool has_color;
    bool shows_source;
    size_t width; /* in cells; 0 for no limit */
} Style;

/* Parameters of the terminal's "select graphic rendition". */
#define PAINT_BOLD "1"
#define PAINT_ERROR "1;31"
#define PAINT_CARET "1;32"
#define PAINT_REMARK "1;34"
#define PAINT_WARNING "1;35"
#define PAINT_NOTE "1;36"

/* The style for stderr, or else for a file. */
Style style_choose(ColorChoice choice, bool is_for_stderr);

/* Appends `text`, which may hold any bytes, in a form that is safe for a terminal. */
void append_painted(Buffer *out, const Style *style, const char *paint, Span text);

#endif
