#include "spirv/binary/input.h"

#include <stdio.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Strings are read in place from a module's words, which needs a little-endian host."
#endif

enum {
    NEWEST_MINOR_VERSION = 6,
    TEXT_SAMPLE = 64,
};

void input_reject(const Input *input, const InputItem *item, const char *code, const char *format, ...)
{
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    job_fail(input->job, FAILURE_INVALID, code, item->offset, "%s: %s", opcode_name(item->op), problem);
}

void input_lacks(const Input *input, uint32_t word_offset, const char *format, ...)
{
    char what[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    job_fail(input->job, FAILURE_UNSUPPORTED, "unknown-to-grammar", word_offset,
             "%s is not in this build's grammar: build spvopt with newer SPIRV-Headers", what);
}

static uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xff00U) << 8 | (word >> 8 & 0xff00U) | word >> 24;
}

static bool looks_like_text(Span bytes)
{
    for (size_t i = 0; i < bytes.size && i < TEXT_SAMPLE; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            return false;
    }
    return true;
}

static void load_words(Input *input, Span bytes)
{
    Job *job = input->job;
    size_t size = bytes.size;
    if (!size)
        job_fail(job, FAILURE_INVALID, "empty-module", NO_WORD_OFFSET, "the input is empty");
    uint32_t magic = 0;
    memcpy(&magic, bytes.data, size < sizeof magic ? size : sizeof magic);
    bool swapped = magic == swap_bytes(SpvMagicNumber);
    if (magic != SpvMagicNumber && !swapped) {
        if (looks_like_text(bytes))
            job_fail(job, FAILURE_INVALID, "not-spirv", 0,
                     "the input is text, not a SPIR-V binary: compile or assemble it first");
        job_fail(job, FAILURE_INVALID, "not-spirv", 0, "the input starts with 0x%08x, not SPIR-V's magic number 0x%08x",
                 magic, SpvMagicNumber);
    }
    if (size / sizeof magic >= UINT32_MAX)
        job_fail(job, FAILURE_INVALID, "module-too-large", NO_WORD_OFFSET, "the module has more than 2^32 words");
    input->word_count = (uint32_t)(size / sizeof magic);
    if (input->word_count < HEADER_WORDS)
        job_fail(job, FAILURE_INVALID, "truncated-module", input->word_count,
                 "the module ends after %zu bytes, inside its 20-byte header", size);
    if (size % sizeof magic)
        job_fail(job, FAILURE_INVALID, "truncated-module", input->word_count,
                 "the module ends inside word %u: its size, %zu bytes, is not a multiple of 4", input->word_count,
                 size);

    if (!swapped && (uintptr_t)bytes.data % sizeof magic == 0) {
        input->words = (const uint32_t *)(const void *)bytes.data;
        return;
    }
    uint32_t *words = arena_copy(&job->arena, bytes.data, size);
    for (uint32_t i = 0; swapped && i < input->word_count; i++)
        words[i] = swap_bytes(words[i]);
    input->words = words;
}

static void check_version(const Input *input)
{
    uint32_t version = input->words[1];
    uint32_t major = version >> 16;
    uint32_t minor = version >> 8 & 0xffU;
    if (major != 1 || version & 0xffU)
        job_fail(input->job, FAILURE_INVALID, "bad-version", 1, "word 1, 0x%08x, is not a SPIR-V version", version);
    if (minor > NEWEST_MINOR_VERSION)
        job_fail(input->job, FAILURE_UNSUPPORTED, "unknown-version", 1,
                 "SPIR-V 1.%u is newer than 1.%d, the last that this spvopt knows (upgrade spvopt)", minor,
                 NEWEST_MINOR_VERSION);
}

static uint32_t count_instructions(const Input *input)
{
    uint32_t count = 0;
    for (uint32_t at = HEADER_WORDS; at < input->word_count; count++) {
        uint32_t size = input->words[at] >> SpvWordCountShift;
        uint32_t op = input->words[at] & SpvOpCodeMask;
        if (size && size <= input->word_count - at) {
            at += size;
            continue;
        }
        const char *name = opcode_is_known(op) ? opcode_name(op) : "the instruction";
        if (!size)
            job_fail(input->job, FAILURE_INVALID, "bad-word-count", at, "%s has a size of 0", name);
        job_fail(input->job, FAILURE_INVALID, "truncated-module", at,
                 "the module ends inside %s, which has %u of its %u words", name, input->word_count - at, size);
    }
    return count;
}

Input *input_split(Job *job, Span bytes)
{
    Input *input = NEW(&job->arena, Input);
    input->job = job;
    load_words(input, bytes);
    uint32_t count = input->first_function = count_instructions(input);
    vec_reserve(&job->arena, input->items, count);
    for (uint32_t at = HEADER_WORDS; at < input->word_count; at += input->words[at] >> SpvWordCountShift) {
        uint16_t op = input->words[at] & SpvOpCodeMask;
        if (op == SpvOpFunction && input->first_function == count)
            input->first_function = input->items.count;
        input->items.items[input->items.count++] = (InputItem){.offset = at, .op = op};
    }
    return input;
}

static uint32_t result_id(const Input *input, const InputItem *item)
{
    return item_words(input, item)[opcode_traits(item->op) & TRAIT_HAS_TYPE ? 2 : 1];
}

InputItem *input_find_far(const Input *input, uint32_t id)
{
    Probe probe = table_probe(hash_mix(0, id));
    for (uint32_t place; (place = table_next(&input->far_ids, &probe));) {
        if (result_id(input, &input->items.items[place - 1]) == id)
            return &input->items.items[place - 1];
    }
    return NULL;
}

static void define(Input *input, const InputItem *item, uint32_t traits)
{
    if (item_size(input, item) < (traits & TRAIT_HAS_TYPE ? 3U : 2U))
        input_reject(input, item, "missing-operand", "it has no result id");
    uint32_t id = result_id(input, item);
    if (!id || id >= input->words[3])
        input_reject(input, item, "bad-id", "its result %%%u is not between 1 and the id bound, %u", id,
                     input->words[3]);
    const InputItem *earlier = input_find(input, id);
    if (earlier)
        input_reject(input, item, "duplicate-id", "%%%u is already defined at word %u", id, earlier->offset);
    if (id < input->direct_ids)
        input->items_by_id[id] = input->items.count;
    else
        table_add(&input->job->arena, &input->far_ids, hash_mix(0, id), input->items.count);
}

Input *input_scan(Job *job, Span bytes)
{
    Input *input = NEW(&job->arena, Input);
    input->job = job;
    load_words(input, bytes);
    uint32_t count = count_instructions(input);
    check_version(input);

    input->direct_ids = input->words[3] < input->word_count ? input->words[3] : input->word_count;
    input->items_by_id = NEW_ARRAY(&job->arena, uint32_t, input->direct_ids);
    input->first_function = count;
    vec_reserve(&job->arena, input->items, count);
    for (uint32_t at = HEADER_WORDS; at < input->word_count; at += input->words[at] >> SpvWordCountShift) {
        uint32_t op = input->words[at] & SpvOpCodeMask;
        if (!opcode_is_known(op))
            input_lacks(input, at, "opcode %u", op);
        uint32_t traits = opcode_traits(op);
        if (traits & TRAIT_UNSUPPORTED)
            job_fail(job, FAILURE_UNSUPPORTED, "unsupported-instruction", at,
                     "%s belongs to an extension that spvopt cannot rewrite", opcode_name(op));
        if (op == SpvOpFunction && input->first_function == count)
            input->first_function = input->items.count;
        input->items.items[input->items.count++] = (InputItem){.offset = at, .op = (uint16_t)op};
        if (traits & TRAIT_HAS_RESULT)
            define(input, &vec_last(input->items), traits);
    }
    return input;
}

const InputItem *input_item_at(const Input *input, uint32_t word_offset)
{
    uint32_t low = 0;
    for (uint32_t high = input->items.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (input->items.items[middle].offset <= word_offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && word_offset < input->word_count ? &input->items.items[low - 1] : NULL;
}

uint32_t string_words(const uint32_t *words, uint32_t available)
{
    const char *end = memchr(words, 0, available * sizeof *words);
    return end ? (uint32_t)((size_t)(end - (const char *)words) / sizeof *words) + 1 : 0;
}
