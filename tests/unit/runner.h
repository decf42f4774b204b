/* What every unit test needs. */
#ifndef TESTS_UNIT_RUNNER_H
#define TESTS_UNIT_RUNNER_H

#include <check.h>
#include <string.h>

#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, (int)COUNT_OF(table))

static inline int run_tests(const char *name, TCase *tests)
{
    tcase_set_timeout(tests, 0);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures > 0;
}

#endif
