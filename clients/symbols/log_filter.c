/* Bytes are written as soon as they are read, and only a copy of the current line waits to be scanned. Additions are
 * whole lines, after the line that they concern. */
#include "clients/symbols/log_filter.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/paths.h"
#include "clients/output/messages.h"
#include "clients/symbols/candidates.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 1 << 16,
    MOST_MENTIONS_IN_LINE = 1024,
    MEMO_SLOTS = 4096,
};

static const char marker[] = "[spvopt] ";

/* A shader that is at fault is so in every frame. */
typedef struct Memo {
    Buffer key;
    Buffer explanation;
} Memo;

typedef struct LogFilter {
    Catalog catalog;
    bool is_catalog_fresh; /* it was made after the bytes at hand were read */
    bool has_reported_folder;
    Memo *memos;
    MessageScanner scanner;
    Buffer line; /* what is not scanned yet */
    bool line_ends_in_return;
    Mention *mentions; /* of this line. They own their texts */
    size_t mention_count;
    ExitStatus status;
} LogFilter;

static void note_mention(void *context, const Mention *mention)
{
    LogFilter *filter = context;
    if (filter->mention_count == MOST_MENTIONS_IN_LINE)
        return;
    Mention *copy = &filter->mentions[filter->mention_count++];
    *copy = *mention;
    copy->text.data = copy_span(mention->text);
}

/* A game may rebuild its shaders as it runs. A twin is written before its module, and so before any message on it. */
static void refresh_catalog(LogFilter *filter)
{
    Problem problem;
    if (!filter->is_catalog_fresh && !catalog_refresh(&filter->catalog, &problem)) {
        if (!filter->has_reported_folder)
            print_error("%s", problem.text);
        filter->has_reported_folder = true;
        raise_status(&filter->status, STATUS_USAGE_OR_IO);
    }
    filter->is_catalog_fresh = true;
}

static Span explanation_of(LogFilter *filter, const Mention *mention)
{
    refresh_catalog(filter);
    Buffer key = {0};
    buffer_printf(&key, "%llu %d %u %s/%s/%s", (unsigned long long)filter->catalog.version, mention->is_labelled,
                  mention->clues.execution_model, mention->clues.code_hash, mention->clues.twin_name,
                  mention->text.data);
    Quote quote;
    quote_parse(mention->text, &quote);
    Memo *memo = &filter->memos[quote_hash(&quote) % MEMO_SLOTS];
    if (!spans_equal(buffer_span(&memo->key), buffer_span(&key))) {
        buffer_free(&memo->key);
        memo->key = buffer_take(&key);
        buffer_clear(&memo->explanation);
        explain_mention(&memo->explanation, &filter->catalog, mention);
    }
    if (key.failed || memo->key.failed || memo->explanation.failed)
        out_of_memory();
    buffer_free(&key);
    return buffer_span(&memo->explanation);
}

static bool put(LogFilter *filter, Span bytes)
{
    int status = file_write_all(STANDARD_OUTPUT, bytes);
    /* As with any filter, a reader that has seen enough needs no message. */
    if (status < 0 && status != UV_EPIPE)
        print_error("cannot write to stdout: %s", uv_strerror(status));
    if (status < 0)
        raise_status(&filter->status, STATUS_USAGE_OR_IO);
    return status >= 0;
}

/* `is_open` says that the log ended within the line. */
static bool add_explanations(LogFilter *filter, bool is_open)
{
    const char *line_end = filter->line_ends_in_return && !is_open ? "\r\n" : "\n";
    Buffer out = {0};
    for (size_t i = 0; i < filter->mention_count; i++) {
        for (Span rest = explanation_of(filter, &filter->mentions[i]); rest.size > 0;) {
            buffer_printf(&out, "%s%s", is_open && out.size == 0 ? line_end : "", marker);
            buffer_append(&out, span_take_until(&rest, '\n'));
            buffer_append_text(&out, line_end);
        }
        free((char *)filter->mentions[i].text.data);
    }
    filter->mention_count = 0;
    bool is_written = put(filter, buffer_span(&out));
    buffer_free(&out);
    return is_written;
}

/* Of a long line, only so much is kept that no phrase is cut in two. */
static void add_to_line(LogFilter *filter, Span piece)
{
    Buffer *line = &filter->line;
    buffer_append(line, piece);
    if (line->failed)
        out_of_memory();
    if (piece.size > 0)
        filter->line_ends_in_return = piece.data[piece.size - 1] == '\r';
    if (line->size > CHUNK_BYTES)
        buffer_drop_front(line, scan_text(&filter->scanner, buffer_span(line), line->size - LONGEST_PHRASE));
}

static void end_line(LogFilter *filter)
{
    Span line = buffer_span(&filter->line);
    if (!span_starts_with(line, marker))
        scan_text(&filter->scanner, line, line.size);
    scan_line_end(&filter->scanner);
    filter->line.size = 0;
}

static bool pass_chunk(LogFilter *filter, Span chunk)
{
    filter->is_catalog_fresh = false;
    Span unwritten = chunk;
    for (const char *end; (end = memchr(chunk.data, '\n', chunk.size));) {
        add_to_line(filter, (Span){chunk.data, (size_t)(end - chunk.data)});
        end_line(filter);
        chunk = span_after(chunk, (size_t)(end - chunk.data) + 1);
        if (filter->mention_count == 0)
            continue;
        if (!put(filter, (Span){unwritten.data, unwritten.size - chunk.size}) || !add_explanations(filter, false))
            return false;
        unwritten = chunk;
    }
    add_to_line(filter, chunk);
    return put(filter, unwritten);
}

static void pass_log(LogFilter *filter, char *room)
{
    ssize_t count = 0;
    while ((count = file_read_some(STANDARD_INPUT, room, CHUNK_BYTES)) > 0) {
        if (!pass_chunk(filter, (Span){room, (size_t)count}))
            return;
    }
    end_line(filter);
    add_explanations(filter, true);
    if (count < 0) {
        print_error("cannot read the log: %s", uv_strerror((int)count));
        raise_status(&filter->status, STATUS_USAGE_OR_IO);
    }
}

ExitStatus filter_log(const char *folder)
{
    /* Ctrl-C reaches the game too. What it says as it stops still has to get through, and then the pipe ends. */
    if (uv_guess_handle(STANDARD_INPUT) == UV_NAMED_PIPE)
        (void)signal(SIGINT, SIG_IGN);
    LogFilter filter = {.catalog.folder = folder,
                        .memos = allocate(MEMO_SLOTS * sizeof(Memo)),
                        .scanner = {.found = note_mention, .context = &filter},
                        .mentions = allocate(MOST_MENTIONS_IN_LINE * sizeof(Mention))};
    /* A mistyped folder is reported now, and not only when a message comes. */
    if (!path_is_folder(folder))
        refresh_catalog(&filter);
    char *room = allocate(CHUNK_BYTES);
    pass_log(&filter, room);
    free(room);
    for (size_t i = 0; i < filter.mention_count; i++)
        free((char *)filter.mentions[i].text.data);
    for (size_t i = 0; i < MEMO_SLOTS; i++) {
        buffer_free(&filter.memos[i].key);
        buffer_free(&filter.memos[i].explanation);
    }
    free(filter.mentions);
    free(filter.memos);
    buffer_free(&filter.line);
    catalog_free(&filter.catalog);
    return filter.status;
}
