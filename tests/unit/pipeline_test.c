#include "opt/pipeline.h"
#include "opt/presets.h"
#include "tests/unit/core_test.h"

static Job job;

static void set_up(void)
{
    job_init(&job, 0);
}

static void tear_down(void)
{
    job_reset(&job, 0);
}

static Pipeline parse(const char *text)
{
    return pipeline_parse(&job, &(Options){.pipeline = text});
}

START_TEST(no_text_is_no_pass)
{
    ck_assert_uint_eq(parse(NULL).steps.count, 0);
    ck_assert_uint_eq(parse(" \n").steps.count, 0);
}
END_TEST

START_TEST(settings_belong_to_their_own_step)
{
    Pipeline pipeline = parse(" inline { opaque-only = 1, budget=2147483647 } ,\nadce{},inline");
    ck_assert_uint_eq(pipeline.steps.count, 3);
    ck_assert_uint_eq(pipeline.steps.items[0].settings[0], INT32_MAX);
    ck_assert_uint_eq(pipeline.steps.items[0].settings[1], 1);
    ck_assert_str_eq(pipeline.steps.items[1].pass->name, "adce");
    ck_assert_uint_eq(pipeline.steps.items[2].settings[0], pipeline.steps.items[2].pass->settings[0].initial);
}
END_TEST

START_TEST(every_pass_and_preset_is_found_by_its_name)
{
    for (size_t i = 0; pipeline_pass(i); i++)
        ck_assert_ptr_eq(parse(pipeline_pass(i)->name).steps.items[0].pass, pipeline_pass(i));
    for (const Preset *preset = presets; preset->name; preset++)
        ck_assert_uint_eq(parse(preset->name).steps.count, parse(preset->text).steps.count);
}
END_TEST

static const struct {
    const char *text;
    const char *complaint;
} wrong_texts[] = {
    {"inlin", "no pass or preset \"inlin\""},
    {"inline,", "ends where the name of a pass is expected"},
    {",inline", "\",inline\" where the name of a pass"},
    {"inline adce", "\"adce\" where \",\""},
    {"inline{size=1}", "inline has no setting \"size\""},
    {"adce{=1}", "has no setting"},
    {"inline{budget}", "where \"=\""},
    {"inline{budget=-1}", "a whole number"},
    {"inline{budget=2147483648}", "below 2^31"},
    {"inline{budget=18446744073709551617}", "below 2^31"},
    {"inline{budget=1", "ends where \"}\""},
    {"O{budget=1}", "where \",\""},
};

START_TEST(wrong_text_is_named)
{
    assert_job_fails(&job, "bad-pipeline", parse(wrong_texts[_i].text));
    ck_assert_msg(strstr(job.error_message, wrong_texts[_i].complaint), "%s", job.error_message);
}
END_TEST

START_TEST(the_number_of_steps_is_bounded)
{
    const size_t size = 10000;
    char *text = arena_alloc(&job.arena, size);
    for (size_t i = 0; i < size - 1; i++)
        text[i] = i % 2 ? ',' : 'O';
    assert_job_fails(&job, "bad-pipeline", parse(text));
    ck_assert_ptr_nonnull(strstr(job.error_message, "more than"));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("pipeline");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, no_text_is_no_pass);
    tcase_add_test(tests, settings_belong_to_their_own_step);
    tcase_add_test(tests, every_pass_and_preset_is_found_by_its_name);
    add_table_test(tests, wrong_text_is_named, wrong_texts);
    tcase_add_test(tests, the_number_of_steps_is_bounded);
    return run_tests("pipeline", tests);
}
