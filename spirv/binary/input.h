/* A binary module cut into instructions, before any meaning is given to them. */
#ifndef SPIRV_BINARY_INPUT_H
#define SPIRV_BINARY_INPUT_H

#include "base/span.h"
#include "spirv/ir/ir.h"

enum {
    HEADER_WORDS = 5,
    BOUND_WORD = 3,  /* of the header */
    IMPORT_WORD = 3, /* of OpExtInst */
    EXTENDED_OP_WORD = 4,
    SOURCE_FILE_WORD = 3, /* of OpSource */
    SOURCE_TEXT_WORD = 4,
    ID_LIMIT = 4194303, /* the largest id bound that every consumer must accept */
};

typedef struct InputItem {
    uint32_t offset;
    uint16_t op;
    bool is_debug;     /* left to the debug-info manager */
    bool is_decorated; /* with something that makes it differ from an undecorated twin */
    Inst *inst;        /* what the reader made of it, or NULL */
} InputItem;

typedef struct Input {
    Job *job;
    const uint32_t *words; /* in the host's byte order */
    uint32_t word_count;
    VEC(InputItem) items;
    uint32_t first_function; /* the index of the first OpFunction, or the number of items */
    bool has_debug_info;
    const InputItem *misplaced_swizzle_user; /* the first use that reader_swizzles.c repaired, or NULL */

    /* From an id to one more than its item's index. Ids past the array, which is never larger than the module, are in
     * the table, so a huge bound costs nothing. */
    uint32_t *items_by_id;
    uint32_t direct_ids;
    Table far_ids;
} Input;

/* Checks the header, the instructions' sizes and opcodes, and that each id is defined once. */
Input *input_scan(Job *job, Span bytes);

/* Finds where each instruction starts, and no more, so it takes any version and opcode. input_find() finds nothing. */
Input *input_split(Job *job, Span bytes);

InputItem *input_find_far(const Input *input, uint32_t id);

/* The item that defines `id`, or NULL. */
static inline InputItem *input_find(const Input *input, uint32_t id)
{
    if (id >= input->direct_ids)
        return input_find_far(input, id);
    return input->items_by_id[id] ? &input->items.items[input->items_by_id[id] - 1] : NULL;
}

static inline const uint32_t *item_words(const Input *input, const InputItem *item)
{
    return input->words + item->offset;
}

static inline uint32_t item_size(const Input *input, const InputItem *item)
{
    return input->words[item->offset] >> SpvWordCountShift;
}

static inline bool is_extended_item(const InputItem *item)
{
    return item->op == SpvOpExtInst || item->op == OP_EXT_INST_WITH_FORWARD_REFS;
}

/* The item that holds a word, or NULL. */
const InputItem *input_item_at(const Input *input, uint32_t word_offset);

/* The words that the string at `words` takes, or 0 if it does not end within `available` words. */
uint32_t string_words(const uint32_t *words, uint32_t available);

_Noreturn void input_reject(const Input *input, const InputItem *item, const char *code, const char *format, ...)
    PRINTF_LIKE(4);

/* Gives up on a module that uses something which the grammar lacks. */
_Noreturn void input_lacks(const Input *input, uint32_t word_offset, const char *format, ...) PRINTF_LIKE(3);

#endif
