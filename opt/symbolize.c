/* The twin is stripped again, which gives the shipped module with its indexes and offsets. Inside functions the two
 * then hold the same real instructions in the same order. */
#include "opt/symbolize.h"

#include "debuginfo/twin.h"
#include "opt/hash.h"
#include "spirv/reader.h"
#include "spirv/verifier.h"

#include <string.h>

/* What debug_frames() takes. Both are NULL outside functions. */
typedef struct Subject {
    const Inst *function;
    const Inst *inst;
} Subject;

static Bytes strip(DebugInfo *debug, bool keep_names)
{
    Written module = debug_lower(debug, (LowerOptions){.detail = DETAIL_NONE, .keep_names = keep_names}).module;
    return (Bytes){(const uint8_t *)module.words, module.word_count * sizeof *module.words};
}

static bool same_words(const Input *twin, const InputItem *a, const Input *shipped, const InputItem *b)
{
    return item_size(twin, a) == item_size(shipped, b) &&
           memcmp(item_words(twin, a), item_words(shipped, b), item_size(twin, a) * sizeof(uint32_t)) == 0;
}

static bool belongs_to_whole_function(uint32_t op)
{
    return op == SpvOpFunction || op == SpvOpFunctionParameter || op == SpvOpVariable || op == OP_UNTYPED_VARIABLE ||
           op == SpvOpFunctionEnd;
}

/* The subject of each item of `shipped`. */
static Subject *pair_instructions(const Input *twin, const Input *shipped)
{
    Subject *subjects = NEW_ARRAY(&twin->job->arena, Subject, shipped->items.count);
    const InputItem *own = twin->items.items + twin->first_function;
    const InputItem *end = twin->items.items + twin->items.count;
    const Inst *function = NULL;
    for (uint32_t i = shipped->first_function; i < shipped->items.count; i++, own++) {
        while (own != end && own->is_debug)
            own++;
        if (own == end || !same_words(twin, own, shipped, &shipped->items.items[i]))
            job_fail(twin->job, FAILURE_INVALID, "not-a-twin", NO_WORD_OFFSET,
                     "the module is not a debug twin as this spvopt writes them; --debug-info=split makes one");
        function = own->op == SpvOpFunction ? own->inst : function;
        subjects[i] = (Subject){function, belongs_to_whole_function(own->op) ? NULL : own->inst};
        function = own->op == SpvOpFunctionEnd ? NULL : function;
    }

    /* No line or scope can stand before a label or a phi, so these take after the code that they lead to. */
    const Inst *next = NULL;
    for (uint32_t i = shipped->items.count; i-- > shipped->first_function;) {
        uint32_t op = shipped->items.items[i].op;
        if (op == SpvOpLabel || op == SpvOpPhi)
            subjects[i].inst = next;
        else if (subjects[i].inst)
            next = subjects[i].inst;
    }
    return subjects;
}

static const InputItem *item_holding_word(const Input *shipped, uint32_t offset)
{
    if (offset < HEADER_WORDS || offset >= shipped->word_count)
        return NULL;
    uint32_t low = 0;
    for (uint32_t high = shipped->items.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(shipped->items.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return &shipped->items.items[low];
}

static const InputItem *item_at(const Input *shipped, Place place)
{
    if (place.kind == PLACE_ID)
        return input_find(shipped, place.number);
    if (place.kind == PLACE_WORD_OFFSET)
        return item_holding_word(shipped, place.number);
    return place.number < shipped->items.count ? &shipped->items.items[place.number] : NULL;
}

const Symbol *symbolize(Job *job, Bytes twin, const SymbolQuery *query, char code_hash[HASH_TEXT_SIZE])
{
    Input *input = input_scan(job, twin.data, twin.size);
    Module *module = read_module(input);
    DebugInfo *debug = debug_lift(input, module, DETAIL_NONE);
    verify_module(module);
    canonicalize_module(module);
    if (!input->has_debug_info)
        job_fail(job, FAILURE_INVALID, "not-a-twin", NO_WORD_OFFSET,
                 "the module has no debug info: give the debug twin, not the module that was shipped");

    Bytes code = strip(debug, false);
    hash_bytes(code, code_hash);
    if (query->names == NAMES_AS_TWIN_SAYS ? twin_ships_names(debug) : query->names == NAMES_KEPT)
        code = strip(debug, true);
    const Input *shipped = input_scan(job, code.data, code.size);
    const Subject *subjects = pair_instructions(input, shipped);

    Symbol *symbols = NEW_ARRAY(&job->arena, Symbol, query->place_count);
    for (size_t i = 0; i < query->place_count; i++) {
        const InputItem *item = item_at(shipped, query->places[i]);
        if (!item)
            continue;
        Subject subject = subjects[item - shipped->items.items];
        symbols[i].opcode = opcode_name(item->op);
        if (subject.function)
            symbols[i].frames = debug_frames(debug, subject.function, subject.inst);
    }
    return symbols;
}
