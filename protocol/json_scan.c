#include "protocol/json_scan.h"

#include "base/utf8.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <string.h>

typedef struct Scanner {
    const char *next;
    const char *end;
    const char *fault;
    size_t depth;
    size_t max_depth;
    char closers[JSON_MAX_DEPTH]; /* the bracket that will end each open container */
} Scanner;

static const char too_deep[] = "arrays and objects nest too deeply";

static bool fail(Scanner *scanner, const char *reason)
{
    scanner->fault = reason;
    return false;
}

static bool is_one_of(char c, const char *set)
{
    for (; *set; set++) {
        if (*set == c)
            return true;
    }
    return false;
}

/* Steps over the next character if it is in `set`. */
static bool take(Scanner *scanner, const char *set)
{
    if (scanner->next == scanner->end || !is_one_of(*scanner->next, set))
        return false;
    scanner->next++;
    return true;
}

static bool take_all(Scanner *scanner, const char *set)
{
    const char *start = scanner->next;
    while (take(scanner, set)) {
    }
    return scanner->next != start;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static void skip_space(Scanner *scanner)
{
    while (scanner->next < scanner->end && is_space(*scanner->next))
        scanner->next++;
}

static Span rest(const Scanner *scanner)
{
    return (Span){scanner->next, (size_t)(scanner->end - scanner->next)};
}

/* Nearly every byte of a message is base64, so this passes eight at a time while none is a quote, a backslash, a
 * control character or beyond ASCII. Each subtraction sets a byte's top bit where that byte was below the operand. */
static void skip_plain_characters(Scanner *scanner)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    const char *next = scanner->next;
    for (; scanner->end - next >= 8; next += 8) {
        uint64_t word = 0;
        memcpy(&word, next, sizeof word);
        uint64_t special = word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        if (special & ones * 0x80)
            break;
    }
    while (next < scanner->end && *next >= ' ' && *next <= '~' && *next != '"' && *next != '\\')
        next++;
    scanner->next = next;
}

static bool check_escape(Scanner *scanner)
{
    if (take(scanner, "\"\\/bfnrt"))
        return true;
    if (!take(scanner, "u"))
        return fail(scanner, "unknown escape (a backslash is written \\\\)");
    for (int digit = 0; digit < 4; digit++) {
        if (!take(scanner, "0123456789abcdefABCDEF"))
            return fail(scanner, "\\u needs four hexadecimal digits (a backslash is written \\\\)");
    }
    return true;
}

/* The opening quote has been taken. */
static bool check_string(Scanner *scanner)
{
    for (;;) {
        skip_plain_characters(scanner);
        if (scanner->next == scanner->end)
            return fail(scanner, "the string has no closing quote");
        if (take(scanner, "\""))
            return true;
        if (take(scanner, "\\")) {
            if (!check_escape(scanner))
                return false;
            continue;
        }
        if ((uint8_t)*scanner->next < ' ')
            return fail(scanner, "a control character in a string must be escaped");
        size_t length = utf8_character_length(rest(scanner));
        if (length == 0)
            return fail(scanner, "the text is not UTF-8");
        scanner->next += length;
    }
}

static bool check_digits(Scanner *scanner)
{
    return take_all(scanner, "0123456789") || fail(scanner, "expected a digit");
}

static bool check_number(Scanner *scanner)
{
    take(scanner, "-");
    if (!take(scanner, "0") && !check_digits(scanner))
        return false;
    if (take(scanner, ".") && !check_digits(scanner))
        return false;
    if (!take(scanner, "eE"))
        return true;
    take(scanner, "+-");
    return check_digits(scanner);
}

static bool take_word(Scanner *scanner, const char *word)
{
    if (!span_starts_with(rest(scanner), word))
        return false;
    scanner->next += strlen(word);
    return true;
}

static bool check_scalar(Scanner *scanner)
{
    if (take(scanner, "\""))
        return check_string(scanner);
    if (scanner->next < scanner->end && (*scanner->next == '-' || isdigit((uint8_t)*scanner->next)))
        return check_number(scanner);
    return take_word(scanner, "true") || take_word(scanner, "false") || take_word(scanner, "null") ||
           fail(scanner, "expected a value");
}

static bool in_object(const Scanner *scanner)
{
    return scanner->depth > 0 && scanner->closers[scanner->depth - 1] == '}';
}

static bool check_key(Scanner *scanner)
{
    if (!take(scanner, "\""))
        return fail(scanner, "expected a name in double quotes");
    if (!check_string(scanner))
        return false;
    skip_space(scanner);
    return take(scanner, ":") || fail(scanner, "expected ':'");
}

static bool take_closer(Scanner *scanner)
{
    skip_space(scanner);
    if (scanner->depth == 0 || !take(scanner, in_object(scanner) ? "}" : "]"))
        return false;
    scanner->depth--;
    return true;
}

/* Goes down through opening brackets, to the end of the first scalar or empty container. */
static bool check_to_first_leaf(Scanner *scanner)
{
    for (;;) {
        skip_space(scanner);
        if (in_object(scanner) && !check_key(scanner))
            return false;
        skip_space(scanner);
        if (!take(scanner, "{["))
            return check_scalar(scanner);
        if (scanner->depth == scanner->max_depth)
            return fail(scanner, too_deep);
        scanner->closers[scanner->depth++] = scanner->next[-1] == '{' ? '}' : ']';
        if (take_closer(scanner))
            return true;
    }
}

static bool check_text(Scanner *scanner)
{
    do {
        if (!check_to_first_leaf(scanner))
            return false;
        while (take_closer(scanner)) {
        }
        if (scanner->depth == 0)
            return scanner->next == scanner->end || fail(scanner, "more text follows the value");
    } while (take(scanner, ","));
    return fail(scanner, in_object(scanner) ? "expected ',' or '}'" : "expected ',' or ']'");
}

bool json_check(Span text, JsonFault *fault)
{
    return json_check_to_depth(text, JSON_MAX_DEPTH, fault);
}

bool json_check_to_depth(Span text, size_t max_depth, JsonFault *fault)
{
    assert(max_depth <= JSON_MAX_DEPTH);
    Scanner scanner = {.next = text.data, .end = text.data + text.size, .max_depth = max_depth};
    bool valid = check_text(&scanner);
    *fault = (JsonFault){scanner.fault, (size_t)(scanner.next - text.data), scanner.fault == too_deep};
    return valid;
}

JsonType json_type(Span value)
{
    if (value.size == 0)
        return JSON_ABSENT;
    switch (value.data[0]) {
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOLEAN;
    case '"':
        return JSON_STRING;
    case '[':
        return JSON_ARRAY;
    case '{':
        return JSON_OBJECT;
    default:
        return JSON_NUMBER;
    }
}

/* A quote ends the string unless an odd number of backslashes comes before it. */
static const char *end_of_string(const char *quote, const char *end)
{
    for (;;) {
        quote = memchr(quote + 1, '"', (size_t)(end - quote - 1));
        const char *backslashes = quote;
        while (backslashes[-1] == '\\')
            backslashes--;
        if ((quote - backslashes) % 2 == 0)
            return quote + 1;
    }
}

static bool is_separator(char c)
{
    return c == ',' || c == ':' || is_space(c);
}

static const char *end_of_value(const char *next, const char *end)
{
    size_t depth = 0;
    while (next < end && (depth > 0 || !is_separator(*next))) {
        if (*next == '"') {
            next = end_of_string(next, end);
            continue;
        }
        if (*next == '{' || *next == '[')
            depth++;
        else if (*next == '}' || *next == ']')
            depth--;
        next++;
    }
    return next;
}

JsonCursor json_enter(Span container)
{
    if (json_type(container) != JSON_ARRAY && json_type(container) != JSON_OBJECT)
        return (JsonCursor){0};
    return (JsonCursor){container.data + 1, container.data + container.size - 1};
}

bool json_next_element(JsonCursor *cursor, Span *value)
{
    while (cursor->next != cursor->end && is_separator(*cursor->next))
        cursor->next++;
    if (cursor->next == cursor->end)
        return false;
    const char *start = cursor->next;
    cursor->next = end_of_value(start, cursor->end);
    *value = (Span){start, (size_t)(cursor->next - start)};
    return true;
}

bool json_next_member(JsonCursor *cursor, Span *key, Span *value)
{
    return json_next_element(cursor, key) && json_next_element(cursor, value);
}
