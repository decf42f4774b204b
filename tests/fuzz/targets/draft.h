/* A module cut into instructions, for changing. It need not be valid. */
#ifndef TESTS_FUZZ_TARGETS_DRAFT_H
#define TESTS_FUZZ_TARGETS_DRAFT_H

#include "spirv/grammar/grammar.h"
#include "tests/fuzz/targets/target.h"

enum {
    GENERATOR_WORD = 2,
    BOUND_WORD = 3,
    FIRST_INSTRUCTION_WORD = 5,
    MOST_WORDS = 1 << 16,
};

/* An instruction is named by the offset of its first word. 0 is none. */
typedef struct Draft {
    Random *random;
    uint32_t words[MOST_WORDS];
    uint32_t size;
    uint32_t capacity;
    uint32_t definitions[MOST_WORDS]; /* by id */
    uint32_t first_function;          /* or the size */
} Draft;

/* Returns false unless it has a header, and known instructions that fill the rest. */
bool draft_load(Draft *draft, const Sample *sample);
void draft_store(const Draft *draft, Sample *sample);

static inline uint32_t op_at(const Draft *draft, uint32_t at)
{
    return draft->words[at] & SpvOpCodeMask;
}

static inline uint32_t size_at(const Draft *draft, uint32_t at)
{
    return draft->words[at] >> SpvWordCountShift;
}

static inline uint32_t first_word(uint32_t op, uint32_t size)
{
    return size << SpvWordCountShift | op;
}

#define for_each_instruction(at, draft)                                                                                \
    for (uint32_t at = FIRST_INSTRUCTION_WORD; (at) < (draft)->size; (at) += size_at(draft, at))

/* These give 0 where there is none. */
uint32_t type_at(const Draft *draft, uint32_t at);
uint32_t result_at(const Draft *draft, uint32_t at);
uint32_t definition_of(const Draft *draft, uint32_t id);

/* The index in the instruction of the first word after its type and result. */
uint32_t first_operand(const Draft *draft, uint32_t at);

/* By the grammar as far as that is simple, and then by whether the word could be one. */
bool is_id_operand(const Draft *draft, uint32_t at, uint32_t index);
bool is_debug_instruction(const Draft *draft, uint32_t at);

/* An id of the same kind and type as `id`, most often one that `user` could use; or else `id`. */
uint32_t similar_id(Draft *draft, uint32_t id, uint32_t user);

/* Any value above `user`, in its function or global; or 0. */
uint32_t some_value(Draft *draft, uint32_t user);
uint32_t fresh_id(Draft *draft);

/* Puts `count` words, which may be the draft's own, in the place of `removed` ones. Returns false if they do not fit.
 * Offsets past `at` go stale. */
bool draft_splice(Draft *draft, uint32_t at, uint32_t removed, const uint32_t *words, uint32_t count);

#endif
