/* Dominators and reaching definitions are compared with their definitions, worked out by brute force. */
#include "spirv/ir/reaching.h"
#include "tests/unit/core_test.h"

enum {
    BLOCKS = 12,
    GRAPHS = 300,
};

static Job job;
static Block *blocks[BLOCKS];

static void set_up(void)
{
    job_init(&job, 0);
}

static void tear_down(void)
{
    job_reset(&job, 0);
}

static uint32_t bit_of(const Block *block)
{
    return 1U << block->index;
}

/* The blocks that a path from the end of `start` can enter, if it goes on from none of `stops`. */
static uint32_t entered_from(const Block *start, uint32_t stops)
{
    uint32_t entered = 0;
    for (uint32_t round = 0; round < BLOCKS; round++) {
        for_each_block(block, start->function) {
            if (block != start && !(entered & ~stops & bit_of(block)))
                continue;
            for_each_succ(succ, block)
                entered |= bit_of(succ->block);
        }
    }
    return entered;
}

START_TEST(a_block_dominates_what_cannot_be_reached_without_it)
{
    uint64_t random = 1;
    for (uint32_t graph = 0; graph < GRAPHS; graph++) {
        Function *function = make_random_graph(&job, blocks, BLOCKS, &random);
        for_each_block(a, function) {
            uint32_t bypassed =
                a == blocks[0] ? 0 : (bit_of(blocks[0]) | entered_from(blocks[0], bit_of(a))) & ~bit_of(a);
            for_each_block(b, function) {
                if (dominates(a, b) == ((bypassed & bit_of(b)) != 0) || (dominates(a, b) && a->index > b->index))
                    ck_abort_msg("graph %u is wrong about blocks %u and %u", graph, a->index, b->index);
            }
        }
    }
}
END_TEST

/* The definitions that can reach the start of `block`. The first block's bit stands for none. */
static uint32_t definitions_reaching(const Block *block, uint32_t defining)
{
    uint32_t found = 0;
    for_each_block(source, block->function) {
        if ((source == blocks[0] || defining & bit_of(source)) && entered_from(source, defining) & bit_of(block))
            found |= bit_of(source);
    }
    return found;
}

START_TEST(one_definition_is_named_and_several_give_a_join)
{
    uint64_t random = 2;
    for (uint32_t graph = 0; graph < GRAPHS; graph++) {
        Function *function = make_random_graph(&job, blocks, BLOCKS, &random);
        Reaching reaching;
        reaching_init(&reaching, &job.scratch, function);
        for (uint32_t variable = 0; variable < 3; variable++) {
            uint32_t defining = 0;
            reaching_reset(&reaching);
            for_each_block(block, function) {
                if (block != blocks[0] && random_below(&random, 4) == 0) {
                    defining |= bit_of(block);
                    reaching_define(&reaching, block, block);
                }
            }
            reaching_solve(&reaching);
            for (uint32_t i = 1; i < BLOCKS; i++) {
                const Block *block = blocks[i];
                uint32_t expected = definitions_reaching(block, defining);
                const Reach *reach = reaching_at_entry(&reaching, block);
                if (reach && (reach->block == block || !reach->at_exit))
                    ck_assert(reach->is_join && dominates(reach->block, block) && expected & (expected - 1));
                else
                    ck_assert_uint_eq(expected, bit_of(reach ? reach->at_exit : blocks[0]));
                if (defining & bit_of(block))
                    ck_assert_ptr_eq(reaching_at_exit(&reaching, block)->at_exit, block);
            }
        }
    }
}
END_TEST

/* A bit for each block whose definition or join is the closest, and the bit past them all for none. */
static uint32_t closest_bit(const Reaching *reaching, const Block *block)
{
    const Reach *reach = reaching_at_exit(reaching, block);
    return reach ? bit_of(reach->block) : 1U << BLOCKS;
}

START_TEST(a_sample_of_predecessors_meets_every_definition_that_arrives)
{
    uint64_t random = 3;
    uint32_t left_out = 0;
    for (uint32_t graph = 0; graph < GRAPHS; graph++) {
        Function *function = make_random_graph(&job, blocks, BLOCKS, &random);
        Block *wide = blocks[BLOCKS - 1];
        for (uint32_t i = 0; i < 2 * BLOCKS; i++)
            cfg_connect(blocks[random_below(&random, BLOCKS)], wide);
        cfg_analyze(function);
        Reaching reaching;
        reaching_init(&reaching, &job.scratch, function);
        for (uint32_t i = random_below(&random, 4); i > 0; i--)
            reaching_define(&reaching, blocks[random_below(&random, BLOCKS)], wide);
        reaching_solve(&reaching);

        uint32_t expected = 0;
        uint32_t sampled = 0;
        for_each_pred(pred, wide)
            expected |= closest_bit(&reaching, pred->block);
        Blocks sample = reaching_sample_predecessors(&reaching, wide);
        for_each(Block, pred, sample)
            sampled |= closest_bit(&reaching, pred);
        ck_assert_uint_eq(sampled, expected);
        left_out += wide->preds.count - sample.count;
    }
    ck_assert_uint_gt(left_out, GRAPHS * BLOCKS);
}
END_TEST

static void make_header(Block *header, Block *merge, Block *continue_target)
{
    uint32_t op = continue_target ? SpvOpLoopMerge : SpvOpSelectionMerge;
    cfg_set_header(header, ir_new(header->function->module, op, NULL, 1), merge, continue_target);
}

START_TEST(constructs_are_contiguous_whatever_the_order_of_blocks_and_edges)
{
    /* while (...) { if (...) continue; ... }, with each exit as its branch's first target. */
    enum {
        ENTRY,
        DONE,
        ORPHAN,
        LATCH,
        REST,
        ARM,
        TEST,
        LOOP,
        COUNT
    };
    static const uint32_t edges[][2] = {{ENTRY, LOOP}, {LOOP, DONE},  {LOOP, TEST},  {TEST, REST},  {TEST, ARM},
                                        {ARM, LATCH},  {REST, LATCH}, {LATCH, LOOP}, {ORPHAN, DONE}};
    static const uint32_t order[] = {ENTRY, LOOP, TEST, ARM, REST, LATCH, DONE, ORPHAN};
    Function *function = make_blocks(&job, blocks, COUNT);
    function->module->structured = true;
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        cfg_connect(blocks[edges[i][0]], blocks[edges[i][1]]);
    make_header(blocks[LOOP], blocks[DONE], blocks[LATCH]);
    make_header(blocks[TEST], blocks[REST], NULL);
    cfg_analyze(function);

    for (uint32_t i = 0; i < COUNT; i++) {
        ck_assert_uint_eq(blocks[order[i]]->index, i);
        ck_assert(blocks[i]->in_continue == (i == LATCH) && blocks[i]->reachable == (i != ORPHAN));
    }
    ck_assert(blocks[ARM]->construct == blocks[TEST] && blocks[ARM]->loop == blocks[LOOP]);
    ck_assert(blocks[REST]->construct == blocks[LOOP] && !blocks[DONE]->construct);
    ck_assert_uint_eq(cfg_construct_end(blocks[TEST]), blocks[REST]->index);
    ck_assert(cfg_prune(function));
    ck_assert_uint_eq(blocks[DONE]->preds.count, 1);
}
END_TEST

START_TEST(a_long_chain_needs_no_deep_stack)
{
    const uint32_t count = 300000;
    Block **chain = NEW_ARRAY(&job.arena, Block *, count);
    Function *function = make_blocks(&job, chain, count);
    for (uint32_t i = 1; i < count; i++)
        cfg_connect(chain[i - 1], chain[i]);
    cfg_analyze(function);
    ck_assert(dominates(chain[1], chain[count - 1]) && chain[count - 1]->idom == chain[count - 2]);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("cfg");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_block_dominates_what_cannot_be_reached_without_it);
    tcase_add_test(tests, one_definition_is_named_and_several_give_a_join);
    tcase_add_test(tests, a_sample_of_predecessors_meets_every_definition_that_arrives);
    tcase_add_test(tests, constructs_are_contiguous_whatever_the_order_of_blocks_and_edges);
    tcase_add_test(tests, a_long_chain_needs_no_deep_stack);
    return run_tests("cfg", tests);
}
