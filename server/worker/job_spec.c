/* The build id, then a field for each row of the option table, then a byte for the kind and the JSON. A field is empty
 * if the option has its default, and otherwise '=' and its text. A NUL ends each. */
#include "server/worker/job_spec.h"

#include "base/allocate.h"
#include "opt/optimize.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const Span terminator = {"", 1};

/* Ids sort as numbers. Of two items with one key the later one wins, so those keep their order. */
static int compare_items(const void *left, const void *right)
{
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    const char *a_key = a + strspn(a, "0");
    const char *b_key = b + strspn(b, "0");
    size_t a_length = strcspn(a_key, "=,");
    size_t b_length = strcspn(b_key, "=,");
    if (a_length != b_length)
        return a_length < b_length ? -1 : 1;
    int order = memcmp(a_key, b_key, a_length);
    return order != 0 ? order : (a > b) - (a < b);
}

static void append_sorted(Buffer *out, const char *list)
{
    size_t count = 1;
    for (const char *c = list; *c; c++)
        count += *c == ',';
    const char **items = allocate(count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = i == 0 ? list : strchr(items[i - 1], ',') + 1;
    qsort(items, count, sizeof *items, compare_items);
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(out, i == 0 ? "" : ",");
        buffer_append(out, (Span){items[i], strcspn(items[i], ",")});
    }
    free(items);
}

static void write_option(Buffer *out, const Options *options, const OptionInfo *option)
{
    buffer_append_text(out, "=");
    if (option->kind == OPTION_LIMIT) {
        buffer_printf(out, "%" PRIu64, option_get_limit(options, option).value);
    } else if (option->kind == OPTION_VALUES) {
        append_sorted(out, option_get_text(options, option).data);
    } else if (option->kind != OPTION_BOOLEAN) {
        buffer_append(out, option_get_text(options, option));
    }
}

static void write_head(Buffer *out, const JobSpec *spec)
{
    buffer_append_text(out, optimizer_build_id());
    buffer_append(out, terminator);
    for (size_t i = 0; option_at(i); i++) {
        if (option_is_set(&spec->options, option_at(i)))
            write_option(out, &spec->options, option_at(i));
        buffer_append(out, terminator);
    }
    buffer_append(out, (Span){&(char){(char)spec->kind}, 1});
}

void job_spec_write(Buffer *out, const JobSpec *spec)
{
    write_head(out, spec);
    buffer_append(out, spec->json);
}

void job_spec_write_in_place(Buffer *storage, const JobSpec *spec)
{
    if (storage->size == 0) {
        job_spec_write(storage, spec);
        return;
    }
    size_t json_at = (size_t)(spec->json.data - storage->data);
    Buffer head = {0};
    write_head(&head, spec);
    storage->failed |= head.failed;
    if (buffer_reserve(storage, head.size > json_at ? head.size - json_at : 0)) {
        memmove(storage->data + head.size, storage->data + json_at, spec->json.size);
        memcpy(storage->data, head.data, head.size);
        storage->size = head.size + spec->json.size;
    }
    buffer_free(&head);
}

static const char *take_field(Span *bytes)
{
    const char *field = bytes->data;
    *bytes = span_after(*bytes, strlen(field) + 1);
    return field;
}

static void read_option(const char *text, Options *options, const OptionInfo *option)
{
    if (option->kind == OPTION_BOOLEAN)
        option_set_boolean(options, option, true);
    else if (option->kind == OPTION_LIMIT)
        option_set_limit(options, option, strtoull(text, NULL, 10));
    else
        option_set_text(options, option, text);
}

JobSpec job_spec_read(Span bytes)
{
    JobSpec spec = {0};
    take_field(&bytes);
    for (size_t i = 0; option_at(i); i++) {
        const char *field = take_field(&bytes);
        if (*field)
            read_option(field + 1, &spec.options, option_at(i));
    }
    spec.kind = (JobKind)bytes.data[0];
    spec.json = span_after(bytes, 1);
    return spec;
}
