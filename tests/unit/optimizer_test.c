#include "opt/optimize.h"
#include "spirv/binary/input.h"
#include "tests/unit/core_test.h"
#include "tests/unit/sample_module.h"

#include <stdlib.h>

static Optimizer *optimizer;
static char *input;
static const Options options = {.pipeline = "O", .validate_after_all = true};

static void set_up(void)
{
    optimizer = optimizer_create(0);
    input = NULL;
}

static void tear_down(void)
{
    optimizer_destroy(optimizer);
    free(input);
}

/* The copy is misaligned and ends with its allocation, so that a sanitizer sees a careless read. */
static const Result *run_on(const void *data, size_t size)
{
    free(input);
    input = malloc(size + 1);
    memcpy(input + 1, data, size);
    return optimizer_run(optimizer, (Span){input + 1, size}, &options);
}

static void assert_error(const Result *result, Outcome outcome, const char *code)
{
    ck_assert_int_eq(result->outcome, outcome);
    ck_assert(!result->module.size && result->diagnostic_count == 1);
    ck_assert(result->diagnostics[0].severity == SEVERITY_ERROR && result->diagnostics[0].message[0]);
    if (code)
        ck_assert_str_eq(result->diagnostics[0].code, code);
}

START_TEST(every_truncation_is_rejected_and_the_next_job_is_unharmed)
{
    for (size_t size = 0; size < sizeof sample_module; size++)
        assert_error(run_on(sample_module, size), OUTCOME_REJECTED, size > 4 && size % 4 ? "truncated-module" : NULL);
    ck_assert_int_eq(run_on(sample_module, sizeof sample_module)->outcome, OUTCOME_DONE);
}
END_TEST

START_TEST(what_is_not_a_module_is_told_apart)
{
    assert_error(run_on("", 0), OUTCOME_REJECTED, "empty-module");
    const char text[] = "#version 460\nvoid main() {}\n";
    const Result *result = run_on(text, strlen(text));
    assert_error(result, OUTCOME_REJECTED, "not-spirv");
    ck_assert_ptr_nonnull(strstr(result->diagnostics[0].message, "text"));
    const uint32_t zeroes[8] = {0};
    result = run_on(zeroes, sizeof zeroes);
    assert_error(result, OUTCOME_REJECTED, "not-spirv");
    ck_assert_ptr_nonnull(strstr(result->diagnostics[0].message, "magic number"));
}
END_TEST

static const struct {
    uint32_t at;
    uint32_t word;
    const char *code;
} wrong_words[] = {
    {1, 0x12345678, "bad-version"},
    {3, LOCAL, "bad-id"},
    {HEADER_WORDS, SpvOpCapability, "bad-word-count"},
    {HEADER_WORDS, 0xffff0000 | SpvOpCapability, "truncated-module"},
    {HEADER_WORDS + 8, 0x6d6d6d6d, "bad-string"},
    {COUNT_OF(sample_module) - 3, BOUND, "undefined-id"},
};

START_TEST(a_wrong_word_is_named_and_placed)
{
    uint32_t words[COUNT_OF(sample_module)];
    memcpy(words, sample_module, sizeof words);
    words[wrong_words[_i].at] = wrong_words[_i].word;
    const Result *result = run_on(words, sizeof words);
    assert_error(result, OUTCOME_REJECTED, wrong_words[_i].code);
    ck_assert_uint_lt(result->diagnostics[0].word_offset, COUNT_OF(words));
}
END_TEST

START_TEST(an_unknown_opcode_leaves_the_module_unchanged)
{
    uint32_t words[COUNT_OF(sample_module)];
    memcpy(words, sample_module, sizeof words);
    words[COUNT_OF(words) - 5] = 3U << 16 | 65000;
    const Result *result = run_on(words, sizeof words);
    ck_assert(result->outcome == OUTCOME_DONE && result->module.size == sizeof words);
    ck_assert_mem_eq(result->module.data, words, sizeof words);
    ck_assert(result->diagnostic_count == 1 && result->diagnostics[0].severity == SEVERITY_WARNING);
}
END_TEST

START_TEST(byte_order_does_not_change_the_output)
{
    uint8_t expected[sizeof sample_module];
    Span output = run_on(sample_module, sizeof sample_module)->module;
    ck_assert(output.size > 0 && output.size <= sizeof expected);
    memcpy(expected, output.data, output.size);
    uint8_t swapped[sizeof sample_module];
    for (size_t i = 0; i < sizeof swapped; i++)
        swapped[i] = ((const uint8_t *)sample_module)[i ^ 3];
    const Result *result = run_on(swapped, sizeof swapped);
    ck_assert_uint_eq(result->module.size, output.size);
    ck_assert_mem_eq(result->module.data, expected, output.size);
}
END_TEST

START_TEST(the_memory_limit_fails_one_job_only)
{
    optimizer_destroy(optimizer);
    optimizer = optimizer_create(4 << 20);
    /* The sample, with a million more OpCapability. */
    const size_t extra = 2000000;
    uint32_t *words = malloc(sizeof sample_module + extra * sizeof *words);
    memcpy(words + extra, sample_module, sizeof sample_module);
    memcpy(words, sample_module, HEADER_WORDS * sizeof *words);
    for (size_t i = 0; i < extra; i++)
        words[HEADER_WORDS + i] = sample_module[HEADER_WORDS + i % 2];
    const Result *result = run_on(words, sizeof sample_module + extra * sizeof *words);
    free(words);
    assert_error(result, OUTCOME_OUT_OF_MEMORY, "memory-limit");
    ck_assert_int_eq(run_on(sample_module, sizeof sample_module)->outcome, OUTCOME_DONE);
}
END_TEST

START_TEST(a_huge_id_bound_costs_no_memory)
{
    optimizer_destroy(optimizer);
    optimizer = optimizer_create(2 << 20);
    uint32_t words[COUNT_OF(sample_module)];
    memcpy(words, sample_module, sizeof words);
    words[3] = ID_LIMIT;
    ck_assert_int_eq(run_on(words, sizeof words)->outcome, OUTCOME_DONE);
}
END_TEST

static void assert_gives(const Result *result, Span expected)
{
    ck_assert(result->outcome == OUTCOME_DONE && result->module.size == expected.size);
    ck_assert_mem_eq(result->module.data, expected.data, expected.size);
}

START_TEST(variants_equal_whole_runs_whatever_came_before)
{
    Span sample = {(const char *)sample_module, sizeof sample_module};
    Optimizer *whole = optimizer_create(0);
    Span expected = optimizer_run(whole, sample, &options)->module;
    const Result *prepared = optimizer_prepare(optimizer, sample, &options);
    ck_assert(prepared->outcome == OUTCOME_DONE && !prepared->module.size);

    assert_gives(optimizer_run_variant(optimizer, NULL), expected);
    assert_error(optimizer_run_variant(optimizer, "nonsense"), OUTCOME_BAD_OPTIONS, NULL);
    for (int i = 0; i < 3; i++) {
        const Result *result = optimizer_run_variant(optimizer, "7=1");
        assert_gives(result, expected);
        ck_assert_uint_eq(result->diagnostic_count, 1);
        ck_assert_str_eq(result->diagnostics[0].code, "unknown-spec-id");
    }
    run_on("", 0);
    assert_gives(optimizer_run_variant(optimizer, NULL), expected);
    optimizer_destroy(whole);
}
END_TEST

START_TEST(live_inputs_are_known_only_after_their_pass)
{
    Span module = {(const char *)sample_module, sizeof sample_module};
    const Result *result = optimizer_run(optimizer, module, &(Options){.pipeline = "analyze-live-inputs,O"});
    ck_assert(result->live_inputs.is_known);
    ck_assert(!optimizer_run(optimizer, module, &options)->live_inputs.is_known);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("optimizer");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_truncation_is_rejected_and_the_next_job_is_unharmed);
    tcase_add_test(tests, what_is_not_a_module_is_told_apart);
    add_table_test(tests, a_wrong_word_is_named_and_placed, wrong_words);
    tcase_add_test(tests, an_unknown_opcode_leaves_the_module_unchanged);
    tcase_add_test(tests, byte_order_does_not_change_the_output);
    tcase_add_test(tests, the_memory_limit_fails_one_job_only);
    tcase_add_test(tests, a_huge_id_bound_costs_no_memory);
    tcase_add_test(tests, variants_equal_whole_runs_whatever_came_before);
    tcase_add_test(tests, live_inputs_are_known_only_after_their_pass);
    return run_tests("optimizer", tests);
}
