#include "clients/manifest/names.h"

#include "base/allocate.h"
#include "base/digest.h"
#include "base/io/paths.h"
#include "clients/compile/lexer.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_FILE_NAME = 200, /* file systems allow 255 bytes, and suffixes are still to come */
    DISTINGUISHING_DIGITS = 16,
    UTF8_CONTINUATION_MASK = 0xC0,
    UTF8_CONTINUATION = 0x80,
};

static char *take_text(Buffer *text)
{
    buffer_append(text, (Span){"", 1});
    return require_memory(text->failed ? NULL : text->data);
}

static void append_byte(Buffer *out, char byte, bool is_plain)
{
    if (is_plain)
        buffer_append(out, (Span){&byte, 1});
    else
        buffer_printf(out, "%%%02X", (unsigned char)byte);
}

char *shader_name(const char *path)
{
    Buffer name = {0};
    for (Span rest = span_of(os_root_length(path) > 0 ? path_last_part(path) : path); rest.size > 0;) {
        Span part = span_take_until(&rest, '/');
        if (part.size == 0 || span_equals(part, ".") || span_equals(part, ".."))
            continue;
        if (name.size > 0)
            buffer_append_text(&name, "/");
        for (size_t i = 0; i < part.size; i++)
            append_byte(&name, part.data[i], !strchr("<>:\"\\|?*", part.data[i]));
    }
    if (path_ends_with(path, ".spv") && name.size >= strlen(".spv"))
        name.size -= strlen(".spv");
    return take_text(&name);
}

static char *shorten(char *name)
{
    const char *file = path_last_part(name);
    if (strlen(file) <= LONGEST_FILE_NAME)
        return name;
    const char *end = file + LONGEST_FILE_NAME - DISTINGUISHING_DIGITS - 1;
    while (end > file && (*end & UTF8_CONTINUATION_MASK) == UTF8_CONTINUATION)
        end--;
    char *shorter =
        format_string("%.*s~%.*s", (int)(end - name), name, DISTINGUISHING_DIGITS, digest_of(span_of(name)).hex);
    free(name);
    return shorter;
}

char *variant_name(const ManifestShader *shader, const char *entry, const Combination *combination)
{
    Buffer name = {0};
    char *stem = combination->name ? shader_name(combination->name) : copy_string(shader->name);
    buffer_printf(&name, "%s%s%s", stem, entry ? "@" : "", entry ? entry : "");
    const char *separator = entry ? "," : "@";
    for (size_t i = 0; i < shader->axis_count; i++) {
        const Assignment *assignment = combination->values[i];
        if (!assignment->value || (combination->name && shader->axes[i].is_listed))
            continue;
        buffer_printf(&name, "%s%s=", separator, assignment->name);
        for (const char *byte = assignment->value; *byte; byte++)
            append_byte(&name, *byte, is_word_byte(*byte) || strchr(".+-", *byte));
        separator = ",";
    }
    free(stem);
    return shorten(take_text(&name));
}
