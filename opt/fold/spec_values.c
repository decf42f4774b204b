#include "opt/fold/spec_values.h"

#include "opt/fold/float_format.h"
#include "opt/fold/float_rules.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DECIMAL_DIGITS[] = "0123456789";
static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";

enum {
    LONGEST_VALUE = 1000,
    LONGEST_EXPONENT = 5,
    LONGEST_QUOTE = 80,
};

/* The number `digits` times ten to the power of `exponent`. */
typedef struct Decimal {
    bool negative;
    int exponent;
    size_t length;
    char digits[LONGEST_VALUE + 1];
} Decimal;

/* Returns false if the result does not fit. */
static bool read_digits(const char *digits, size_t length, uint32_t base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t digit = digits[i] <= '9' ? digits[i] - '0' : (digits[i] | ('a' - 'A')) - 'a' + 10;
        if (*value > (UINT64_MAX - digit) / base)
            return false;
        *value = *value * base + digit;
    }
    return true;
}

static bool take_sign(const char **text)
{
    bool negative = **text == '-';
    *text += negative || **text == '+';
    return negative;
}

static size_t take_digits(const char **text, Decimal *decimal)
{
    size_t count = strspn(*text, DECIMAL_DIGITS);
    memcpy(decimal->digits + decimal->length, *text, count);
    decimal->length += count;
    *text += count;
    return count;
}

static bool read_decimal(const char *text, Decimal *decimal)
{
    *decimal = (Decimal){0};
    decimal->negative = take_sign(&text);
    take_digits(&text, decimal);
    if (*text == '.') {
        text++;
        decimal->exponent = -(int)take_digits(&text, decimal);
    }
    if (*text == 'e' || *text == 'E') {
        text++;
        bool negative = take_sign(&text);
        size_t count = strspn(text, DECIMAL_DIGITS);
        uint64_t exponent = 0;
        if (!count || count > LONGEST_EXPONENT || !read_digits(text, count, 10, &exponent))
            return false;
        decimal->exponent += negative ? -(int)exponent : (int)exponent;
        text += count;
    }
    return decimal->length && !*text;
}

static bool classify(const char *text, SpecValueKind *kind)
{
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        *kind = SPEC_VALUE_BOOLEAN;
        return true;
    }
    if (text[0] == '0' && (text[1] == 'x' || text[1] == 'X')) {
        *kind = SPEC_VALUE_BITS;
        return text[2] && !text[2 + strspn(text + 2, HEX_DIGITS)];
    }
    Decimal decimal;
    *kind = SPEC_VALUE_DECIMAL;
    return strlen(text) <= LONGEST_VALUE && read_decimal(text, &decimal);
}

static bool starts_name(char first)
{
    return first == '_' || (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
}

bool spec_values_have_names(const char *text)
{
    while (text && !starts_name(*text)) {
        text = strchr(text, ',');
        text = text ? text + 1 : NULL;
    }
    return text != NULL;
}

static SpecValue parse_item(Job *job, const char *item)
{
    bool is_name = starts_name(*item);
    size_t id_length = is_name ? strcspn(item, "= ") : strspn(item, DECIMAL_DIGITS);
    uint64_t id = 0;
    if (!id_length || item[id_length] != '=' ||
        (!is_name && (!read_digits(item, id_length, 10, &id) || id > UINT32_MAX)))
        job_fail(job, FAILURE_OPTIONS, "bad-spec-value", NO_WORD_OFFSET,
                 "'%.80s' is not ID=VALUE, with the number or name of a spec constant as ID", item);
    SpecValue value = {.id = (uint32_t)id, .text = item + id_length + 1};
    if (!classify(value.text, &value.kind))
        job_fail(job, FAILURE_OPTIONS, "bad-spec-value", NO_WORD_OFFSET,
                 "the value '%.80s' of spec constant %.*s is not true, false, a decimal number or 0x and its bits",
                 value.text, (int)(id_length < LONGEST_QUOTE ? id_length : LONGEST_QUOTE), item);
    return value;
}

static SpecValues sorted_by_id(Job *job, SpecValues given)
{
    uint64_t *keys = NEW_ARRAY(&job->arena, uint64_t, given.count);
    for (uint32_t i = 0; i < given.count; i++)
        keys[i] = (uint64_t)given.items[i].id << 32 | i;
    sort_keys(&job->scratch, keys, given.count);
    SpecValues sorted = {0};
    for (uint32_t i = 0; i < given.count; i++) {
        if (i + 1 == given.count || keys[i + 1] >> 32 != keys[i] >> 32)
            vec_push(&job->arena, sorted, given.items[(uint32_t)keys[i]]);
    }
    return sorted;
}

SpecValues spec_values_parse(Job *job, const char *text)
{
    SpecValues given = {0};
    if (!text || !*text)
        return given;
    for (char *item = arena_copy(&job->arena, text, strlen(text) + 1), *next = NULL; item; item = next) {
        next = strchr(item, ',');
        if (next)
            *next++ = '\0';
        vec_push(&job->arena, given, parse_item(job, item));
    }
    return sorted_by_id(job, given);
}

void spec_values_check(Job *job, const char *text)
{
    spec_values_parse(job, text);
}

static int compare_with_id(const void *id, const void *value)
{
    uint32_t wanted = *(const uint32_t *)id, found = ((const SpecValue *)value)->id;
    return (wanted > found) - (wanted < found);
}

SpecValue *spec_values_find(SpecValues values, uint32_t id)
{
    return values.count ? bsearch(&id, values.items, values.count, sizeof *values.items, compare_with_id) : NULL;
}

/* Returns false if the number has a fraction, or needs more than 64 bits. */
static bool whole_magnitude(const Decimal *decimal, uint64_t *magnitude)
{
    size_t length = decimal->length;
    int exponent = decimal->exponent;
    for (; length && decimal->digits[length - 1] == '0'; length--)
        exponent++;
    if (!read_digits(decimal->digits, length, 10, magnitude))
        return false;
    for (; *magnitude && exponent; exponent--) {
        if (exponent < 0 || *magnitude > UINT64_MAX / 10)
            return false;
        *magnitude *= 10;
    }
    return true;
}

static bool integer_bits(const Module *module, const Decimal *decimal, const Inst *type, uint64_t all, uint64_t *bits)
{
    uint64_t magnitude = 0;
    if (!whole_magnitude(decimal, &magnitude))
        return false;
    bool is_signed = type->op == SpvOpTypeInt && literal(type, 1);
    /* A kernel's integer types do not say whether they are signed. */
    bool may_be_negative =
        is_signed || (type->op == SpvOpTypeInt && ir_enables_capability(module, SpvCapabilityKernel));
    *bits = (decimal->negative ? 0 - magnitude : magnitude) & all;
    if (decimal->negative)
        return magnitude <= (may_be_negative ? all / 2 + 1 : 0);
    return magnitude <= (is_signed ? all / 2 : all);
}

static bool float_bits(const Decimal *decimal, uint32_t width, uint64_t *bits)
{
    /* The decimal point is the one thing that the locale decides, so the C library gets the number without one. */
    char text[LONGEST_VALUE + 32];
    (void)snprintf(text, sizeof text, "%s%se%d", decimal->negative ? "-" : "", decimal->digits, decimal->exponent);
    *bits = float_encode(width, width == 32 ? strtof(text, NULL) : strtod(text, NULL), SpvFPRoundingModeRTE);
    return isfinite(float_decode(width, *bits));
}

bool spec_value_bits(const Module *module, const SpecValue *value, const Inst *type, uint64_t *bits)
{
    uint32_t width = type->op == SpvOpTypeBool ? 1 : scalar_width(type);
    if (!width || width > 64)
        return false;
    uint64_t all = UINT64_MAX >> (64 - width);
    if (value->kind == SPEC_VALUE_BOOLEAN) {
        *bits = strcmp(value->text, "true") == 0;
        return type->op == SpvOpTypeBool;
    }
    if (value->kind == SPEC_VALUE_BITS)
        return read_digits(value->text + 2, strlen(value->text + 2), 16, bits) && *bits <= all;
    Decimal decimal;
    read_decimal(value->text, &decimal);
    if (type->op == SpvOpTypeFloat)
        return float_rules_index(type) >= 0 && float_bits(&decimal, width, bits);
    return integer_bits(module, &decimal, type, all, bits);
}
