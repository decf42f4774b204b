/* What the unit tests of spirv/ and opt/ share. */
#ifndef TESTS_UNIT_CORE_TEST_H
#define TESTS_UNIT_CORE_TEST_H

#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"
#include "tests/unit/runner.h"

/* Runs a statement that must fail the job with this code. */
#define assert_job_fails(job, expected_code, ...)                                                                      \
    do {                                                                                                               \
        if (!setjmp((job)->on_failure)) {                                                                              \
            __VA_ARGS__;                                                                                               \
            ck_abort_msg("the job did not fail");                                                                      \
        }                                                                                                              \
        ck_assert_str_eq((job)->error.code, expected_code);                                                            \
    } while (0)

/* The same numbers on every host. */
static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

/* A function of `count` blocks that have no edges yet. */
static inline Function *make_blocks(Job *job, Block **blocks, uint32_t count)
{
    Module *module = ir_new_module(job);
    Function *function = ir_new_function(module);
    for (uint32_t i = 0; i < count; i++) {
        blocks[i] = ir_new_block(module);
        cfg_add_block(function, blocks[i]);
        ir_append(blocks[i], ir_new(module, SpvOpBranch, NULL, 0));
    }
    return function;
}

/* An analyzed graph in which every block can be reached. Most such graphs are irreducible. */
static inline Function *make_random_graph(Job *job, Block **blocks, uint32_t count, uint64_t *random)
{
    Function *function = make_blocks(job, blocks, count);
    for (uint32_t i = 1; i < count; i++)
        cfg_connect(blocks[i - 1 - random_below(random, i < 3 ? i : 3)], blocks[i]);
    for (uint32_t extra = random_below(random, count); extra; extra--) {
        Block *from = blocks[random_below(random, count)];
        cfg_connect(from, blocks[1 + random_below(random, count - 1)]);
    }
    cfg_analyze(function);
    return function;
}

#endif
