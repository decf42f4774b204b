#include "clients/compile/code_page.h"

#include "base/allocate.h"
#include "base/os/process.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_BYTES = sizeof(uint32_t),
    HEADER_BYTES = 5 * WORD_BYTES,
    LONGEST_STRING = 65536, /* far less than an instruction holds, so that it has room to grow */
};

static void replace(Buffer *old, Buffer *new)
{
    if (new->failed)
        out_of_memory();
    buffer_free(old);
    *old = buffer_take(new);
}

/* Decodes what lies between the separators, and keeps those. */
static void append_decoded(Buffer *out, Span text, char separator)
{
    while (text.size > 0) {
        const char *end = memchr(text.data, separator, text.size);
        Span piece = {text.data, end ? (size_t)(end - text.data) : text.size};
        char *decoded = os_decode_code_page(piece);
        buffer_append(out, decoded ? span_of(decoded) : piece);
        buffer_append(out, (Span){end, end != NULL});
        free(decoded);
        text = span_after(text, piece.size + (end != NULL));
    }
}

/* A line at a time, since others may quote a source that is in UTF-8. */
void decode_log(Buffer *log)
{
    Buffer decoded = {0};
    append_decoded(&decoded, buffer_span(log), '\n');
    replace(log, &decoded);
}

/* Compilers are given absolute paths, which have a drive or a server. */
static bool is_line_with_path(Span text)
{
    bool has_root = false;
    for (size_t i = 1; i < text.size && text.size <= LONGEST_STRING; i++) {
        if (text.data[i] == '\n')
            return false;
        has_root |= text.data[i] == '/' && (text.data[i - 1] == ':' || text.data[i - 1] == '/');
    }
    return has_root;
}

static void append_instruction(Buffer *out, uint32_t op, Span instruction)
{
    size_t start = op == SpvOpString ? 2 * WORD_BYTES : op == SpvOpModuleProcessed ? WORD_BYTES : instruction.size;
    Span rest = span_after(instruction, start < instruction.size ? start : instruction.size);
    Span old = span_take_until(&rest, '\0');
    Buffer text = {0};
    if (is_line_with_path(old))
        append_decoded(&text, old, '\xFF'); /* which older glslangs put after a byte that is not ASCII */
    if (text.size == 0 || text.failed || spans_equal(buffer_span(&text), old)) {
        buffer_append(out, instruction);
    } else {
        size_t padding = WORD_BYTES - text.size % WORD_BYTES;
        uint32_t first = (uint32_t)((start + text.size + padding) / WORD_BYTES) << SpvWordCountShift | op;
        buffer_append(out, (Span){(const char *)&first, WORD_BYTES});
        buffer_append(out, (Span){instruction.data + WORD_BYTES, start - WORD_BYTES});
        buffer_append(out, buffer_span(&text));
        buffer_append(out, (Span){"\0\0\0", padding});
    }
    buffer_free(&text);
}

static uint32_t first_word(Span bytes)
{
    uint32_t word = 0;
    if (bytes.size >= WORD_BYTES)
        memcpy(&word, bytes.data, WORD_BYTES);
    return word;
}

/* What is malformed is left for the reader to report. */
void decode_module_strings(Buffer *module)
{
    Span rest = buffer_span(module);
    if (rest.size < HEADER_BYTES || first_word(rest) != SpvMagicNumber)
        return;
    Buffer decoded = {0};
    buffer_append(&decoded, (Span){rest.data, HEADER_BYTES});
    for (rest = span_after(rest, HEADER_BYTES);;) {
        uint32_t op = first_word(rest) & SpvOpCodeMask;
        size_t size = (size_t)(first_word(rest) >> SpvWordCountShift) * WORD_BYTES;
        if (size == 0 || size > rest.size || op == SpvOpFunction)
            break;
        append_instruction(&decoded, op, (Span){rest.data, size});
        rest = span_after(rest, size);
    }
    buffer_append(&decoded, rest);
    replace(module, &decoded);
}
