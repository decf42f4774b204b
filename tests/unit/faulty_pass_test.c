/* This program defines pass_merge_return itself, so the linker leaves the library's own out. */
#include "opt/edit/edit.h"
#include "opt/optimize.h"
#include "tests/unit/core_test.h"
#include "tests/unit/sample_module.h"

static void erase_used_variable(Pass *pass)
{
    edit_erase(pass, pass->module->functions.items[0]->variables.first);
}

const PassInfo pass_merge_return = {.name = "faulty", .summary = "Break a rule", .run = erase_used_variable};

START_TEST(the_pass_at_fault_is_named)
{
    Optimizer *optimizer = optimizer_create(0);
    const Options options = {.pipeline = "inline,faulty,adce", .validate_after_all = true};
    const Result *result =
        optimizer_run(optimizer, (Span){(const char *)sample_module, sizeof sample_module}, &options);
    ck_assert(result->outcome == OUTCOME_INTERNAL_ERROR && !result->module.size);
    ck_assert_str_eq(result->diagnostics[0].code, "pass-broke-rule");
    ck_assert_ptr_nonnull(strstr(result->diagnostics[0].message, "the pass faulty broke a rule"));
    ck_assert_ptr_nonnull(strstr(result->diagnostics[0].message, "OpStore: it uses an erased OpVariable"));
    optimizer_destroy(optimizer);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("faulty-pass");
    tcase_add_test(tests, the_pass_at_fault_is_named);
    return run_tests("faulty-pass", tests);
}
