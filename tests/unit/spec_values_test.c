#include "opt/fold/spec_values.h"
#include "tests/unit/fold_test.h"

static const struct {
    const char *text;
    Kind kind;
    bool fits;
    uint64_t bits;
} values[] = {
    {"7=true", BOOL, true, 1},
    {"7=0", BOOL, true, 0},
    {"7=2", BOOL, false, 0},
    {"7=true", I32, false, 0},
    {"7=-128", I8, true, 0x80},
    {"7=128", I8, false, 0},
    {"7=-129", I8, false, 0},
    {"7=0xFf", I8, true, 0xff},
    {"7=0x100", U8, false, 0},
    {"7=-1", U32, false, 0},
    {"7=18446744073709551615", U64, true, UINT64_MAX},
    {"7=18446744073709551616", U64, false, 0},
    {"7=2.50e1", I32, true, 25},
    {"7=2.5", I32, false, 0},
    {"7=1e20", U64, false, 0},
    {"7=0.1", F32, true, 0x3dcccccd},
    {"7=0.1", F64, true, 0x3fb999999999999a},
    {"7=-0", F32, true, 0x80000000},
    {"7=65504", F16, true, 0x7bff},
    {"7=65520", F16, false, 0},
    {"7=1e39", F32, false, 0},
    {"7=0x7fc00000", F32, true, 0x7fc00000},
    {"9=1,7=2,3=3,7=4", U32, true, 4},
};

START_TEST(a_value_is_read_by_its_type)
{
    const SpecValue *value = spec_values_find(spec_values_parse(&job, values[_i].text), 7);
    ck_assert_ptr_nonnull(value);
    uint64_t bits = 0;
    ck_assert_int_eq(spec_value_bits(pass.module, value, type_of(values[_i].kind), &bits), values[_i].fits);
    ck_assert(!values[_i].fits || bits == values[_i].bits);
}
END_TEST

static const char *const malformed[] = {
    "7",     "7=",   "=1",    "x =1", "x=y", "-1=1", "4294967296=1", "7=1,",
    "7=1,5", "7=0x", "7=0xg", "7=1e", "7=.", "7=1 ", "7=nan",
};

START_TEST(bad_syntax_is_an_options_error)
{
    if (!setjmp(job.on_failure))
        spec_values_check(&job, malformed[_i]);
    ck_assert_int_eq(job.failure, FAILURE_OPTIONS);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("spec values");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, a_value_is_read_by_its_type, values);
    add_table_test(tests, bad_syntax_is_an_options_error, malformed);
    return run_tests("spec values", tests);
}
