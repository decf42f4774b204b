#include "opt/reports/quotes.h"

#include "base/sha256.h"
#include "debuginfo/twin/twin_frames.h"
#include "opt/reports/symbolize.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_word_character(char c)
{
    return is_digit(c) || is_capital(c) || (c >= 'a' && c <= 'z') || c == '_';
}

static Span take_word(Span *text)
{
    Span word = {text->data, 0};
    while (word.size < text->size && is_word_character(text->data[word.size]))
        word.size++;
    *text = span_after(*text, word.size);
    return word;
}

static bool take_text(Span *text, const char *expected)
{
    bool is_there = span_starts_with(*text, expected);
    if (is_there)
        *text = span_after(*text, strlen(expected));
    return is_there;
}

static bool take_number(Span *text, const char *before, uint32_t *number)
{
    Span rest = *text;
    size_t value = 0;
    if (!take_text(&rest, before) || !span_to_size(take_word(&rest), &value) || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    *text = rest;
    return true;
}

/* Layers do not always know which operands are ids, so a `%` counts for nothing. */
size_t quote_parse(Span text, Quote *quote)
{
    Span rest = text;
    quote->result = quote->count = 0;
    if (take_number(&rest, "%", &quote->result) && !take_text(&rest, " = "))
        return 0;
    quote->opcode = take_word(&rest);
    if (quote->opcode.size < 3 || !span_starts_with(quote->opcode, "Op") || !is_capital(quote->opcode.data[2]))
        return 0;
    for (uint32_t word; take_number(&rest, " %", &word) || take_number(&rest, " ", &word);) {
        if (quote->count == MOST_QUOTED_WORDS)
            return 0;
        quote->words[quote->count++] = word;
    }
    /* A disassembler's names for ids are not in a shipped module. */
    return span_starts_with(rest, " %") ? 0 : text.size - rest.size;
}

uint32_t quote_hash(const Quote *quote)
{
    return hash_words(hash_mix(quote->count, quote->result), quote->words, quote->count);
}

/* Leaves out the opcode. Returns false for an instruction that no message would quote. */
static bool quote_item(const StoredModule *module, uint32_t index, Quote *quote)
{
    const InputItem *item = &module->input->items.items[index];
    const uint32_t *words = item_words(module->input, item);
    uint32_t size = item_size(module->input, item);
    quote->result = module->results[index];
    quote->count = 0;
    if (item->is_debug || size > MOST_QUOTED_WORDS)
        return false;
    uint32_t result_word = !quote->result ? 0 : words[1] == quote->result ? 1 : 2;
    for (uint32_t i = 1; i < size; i++) {
        if (i != result_word)
            quote->words[quote->count++] = words[i];
    }
    return true;
}

/* An opcode that two vendors share, or that became core, has several names. */
static Span without_vendor(Span name)
{
    static const char *const vendors[] = {"KHR", "EXT", "NV", "AMD", "INTEL", "GOOGLE"};
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        size_t length = strlen(vendors[i]);
        if (name.size > length && span_equals(span_after(name, name.size - length), vendors[i]))
            return (Span){name.data, name.size - length};
    }
    return name;
}

static bool is_quoted(const StoredModule *module, uint32_t index, const Quote *wanted)
{
    Quote own;
    if (module->results[index] != wanted->result || !quote_item(module, index, &own) || own.count != wanted->count ||
        memcmp(own.words, wanted->words, own.count * sizeof *own.words) != 0)
        return false;
    uint32_t op = module->input->items.items[index].op;
    return !opcode_is_known(op) ||
           spans_equal(without_vendor(span_of(opcode_name(op))), without_vendor(wanted->opcode));
}

static bool has_entry_point(const StoredModule *module, uint32_t execution_model)
{
    for (uint32_t i = 0; i < module->input->first_function; i++) {
        const InputItem *item = &module->input->items.items[i];
        if (item->op == SpvOpEntryPoint && stored_word(module, item, 1) == execution_model)
            return true;
    }
    return false;
}

static void search_module(Job *job, Span bytes, const QuoteSearch *search)
{
    if (search->strips_twin) {
        const StoredModule *twin = stored_read(job, bytes);
        bytes = shipped_bytes(twin, stored_ships_names(twin));
    }
    const StoredModule *module = stored_read_unsplit(job, bytes);
    if (search->execution_model != ANY_EXECUTION_MODEL && !has_entry_point(module, search->execution_model))
        return;
    const TwinPositions *positions = NULL;
    char code_hash[HASH_TEXT_SIZE];
    QuoteMatch match = {.code_hash = code_hash};
    for (match.index = module->input->first_function; match.index < module->input->items.count; match.index++) {
        if (!is_quoted(module, match.index, search->quote))
            continue;
        if (!positions) {
            positions = twin_positions(module);
            sha256_hex(shipped_bytes(stored_read(job, bytes), false), code_hash);
            match.module_has_lines = twin_content(module) >= TWIN_LINES;
        }
        uint32_t code_index = twin_code_index(positions, match.index);
        match.frames = twin_frames(positions, code_index);
        match.source_line = twin_source_line(positions, code_index);
        if (!search->found(search->context, &match))
            return;
    }
}

static bool try_search(Job *job, Span module, const QuoteSearch *search)
{
    if (setjmp(job->on_failure))
        return false;
    search_module(job, module, search);
    return true;
}

bool find_quote(Span module, const QuoteSearch *search)
{
    Job job;
    job_init(&job, 0);
    bool is_module = try_search(&job, module, search);
    job_reset(&job, 0);
    return is_module;
}

static Words hash_code(const StoredModule *module)
{
    Words hashes = {0};
    Quote quote;
    for (uint32_t i = module->input->first_function; i < module->input->items.count; i++) {
        if (quote_item(module, i, &quote))
            vec_push(&module->input->job->arena, hashes, quote_hash(&quote));
    }
    return hashes;
}

static bool try_hashing(Job *job, Span module, Words *hashes)
{
    if (setjmp(job->on_failure))
        return false;
    *hashes = hash_code(stored_read_unsplit(job, module));
    return true;
}

bool hash_instructions(Span module, HashReader *read, void *context)
{
    Job job;
    job_init(&job, 0);
    Words hashes;
    bool is_module = try_hashing(&job, module, &hashes);
    if (is_module)
        read(context, hashes.items, hashes.count);
    job_reset(&job, 0);
    return is_module;
}
