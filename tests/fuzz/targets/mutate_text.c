#include "tests/fuzz/targets/mutators.h"

#include <string.h>

enum {
    LONGEST_PIECE = 48,
};

static void splice(Sample *text, size_t at, size_t removed, Span piece)
{
    if (text->size - removed + piece.size > text->capacity)
        return;
    memmove(text->data + at + piece.size, text->data + at + removed, text->size - at - removed);
    memcpy(text->data + at, piece.data, piece.size);
    text->size = text->size - removed + piece.size;
}

static bool is_in_word(const Sample *text, size_t at)
{
    return at < text->size && !strchr("\"{}[],:= \r\n", text->data[at]);
}

void mutate_text(Sample *text, Random *random, const char *word)
{
    size_t start = random_below(random, text->size + 1);
    size_t end = start;
    if (one_in(random, 4)) {
        end += random_below(random, LONGEST_PIECE);
        end = end < text->size ? end : text->size;
    } else {
        while (start > 0 && is_in_word(text, start - 1))
            start--;
        while (is_in_word(text, end))
            end++;
    }
    char piece[LONGEST_PIECE];
    size_t length = end - start < sizeof piece ? end - start : sizeof piece;
    switch (random_below(random, 6)) {
    case 0:
        splice(text, start, end - start, span_of(""));
        break;
    case 1:
        splice(text, end, 0, (Span){memcpy(piece, text->data + start, length), length});
        break;
    case 2:
        piece[0] = (char)random_below(random, 256);
        splice(text, start, start < end, (Span){piece, 1});
        break;
    case 3:
        splice(text, start, 0, span_of(word));
        break;
    default:
        splice(text, start, end - start, span_of(word));
    }
}

const char *random_step(Random *random)
{
    bool (*describe)(size_t, PassDescription *) =
        one_in(random, 6) ? optimizer_describe_preset : optimizer_describe_pass;
    PassDescription step;
    size_t count = 1;
    while (describe(count, &step))
        count++;
    describe(random_below(random, count), &step);
    return step.name;
}

void mutate_json(Sample *text, Random *random)
{
    // clang-format off
    static const char *const words[] = {
        "null", "true", "false", "0", "-1", "1.5", "1e999", "-0", "4294967296", "999999999999999", "18446744073709551616",
        "\"\"", "[]", "{}", "[[[[[[[[", "{\"a\":", "\\u0000", "\\ud800", "\\ud83d\\ude00", "\\n", "\\/", "\xff", "\xc3\xa9",
        "\xef\xbb\xbf", "\n", "\r\n", "\r\n\r\n", "Content-Length: 2\r\n\r\n", "Content-Type: ", "content-length", "==",
        "id", "jsonrpc", "method", "params", "result", "error", "code", "message", "data", "optimize", "validate", "lint",
        "symbolize", "module", "debugModule", "codeHash", "diagnostics", "cached", "locations", "wordOffset",
        "instructionIndex", "name", "buildId", "priority", "timeoutMs", "supersede", "publish", "channel", "split",
    };
    // clang-format on
    const OptionInfo *option = option_at(random_below(random, 64));
    mutate_text(text, random,
                option              ? option->parameter
                : one_in(random, 8) ? random_step(random)
                                    : RANDOM_ITEM(random, words));
}
