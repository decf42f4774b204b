#include "clients/output/style.h"

#include "base/io/descriptors.h"
#include "base/os/terminal.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

static bool environment_allows_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0);
}

Style style_choose(ColorChoice choice, bool is_for_stderr)
{
    size_t width = is_for_stderr ? os_terminal_width(STANDARD_ERROR) : 0;
    return (Style){
        .has_color = choice == COLOR_ALWAYS || (choice == COLOR_AUTO && width > 0 && environment_allows_color()),
        .shows_source = choice == COLOR_ALWAYS || width > 0,
        .width = width,
    };
}

void append_painted(Buffer *out, const Style *style, const char *paint, Span text)
{
    if (style->has_color)
        buffer_printf(out, "\033[%sm", paint);
    append_printable(out, text);
    if (style->has_color)
        buffer_append_text(out, "\033[0m");
}
