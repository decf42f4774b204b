#include "clients/output/progress.h"

#include "base/io/descriptors.h"
#include "base/os/terminal.h"

#include <stdlib.h>
#include <string.h>

#define CLEAR_LINE "\r\033[K"

enum {
    BAR_CELLS = 30,
    REDRAW_INTERVAL_NS = 50 * 1000 * 1000,
};

void progress_init(ProgressBar *progress, size_t total)
{
    *progress = (ProgressBar){.total = total};
    const char *terminal = getenv("TERM");
    if (total > 1 && !(terminal && strcmp(terminal, "dumb") == 0))
        progress->width = os_terminal_width(STANDARD_ERROR);
}

void progress_show(ProgressBar *progress, size_t done, size_t failed)
{
    if (progress->width == 0 || (progress->visible && uv_hrtime() - progress->drawn_at < REDRAW_INTERVAL_NS))
        return;
    Buffer line = {0};
    buffer_printf(&line, CLEAR_LINE "%zu/%zu [", done, progress->total);
    for (size_t cell = 0; cell < BAR_CELLS; cell++)
        buffer_append_text(&line, cell < done * BAR_CELLS / progress->total ? "#" : "-");
    buffer_append_text(&line, "]");
    if (failed > 0)
        buffer_printf(&line, " %zu failed", failed);

    /* A line that wrapped could not be cleared again. */
    size_t longest = strlen(CLEAR_LINE) + progress->width - 1;
    file_write_all(STANDARD_ERROR, (Span){line.data, line.size < longest ? line.size : longest});
    buffer_free(&line);
    progress->visible = true;
    progress->drawn_at = uv_hrtime();
}

void progress_hide(ProgressBar *progress)
{
    if (progress->visible)
        file_write_all(STANDARD_ERROR, span_of(CLEAR_LINE));
    progress->visible = false;
}
