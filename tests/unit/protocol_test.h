/* What the protocol's unit tests share. */
#ifndef TESTS_UNIT_PROTOCOL_TEST_H
#define TESTS_UNIT_PROTOCOL_TEST_H

#include "protocol/buffer.h"
#include "protocol/memory.h"

#include <check.h>
#include <string.h>

#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, (int)COUNT_OF(table))

static inline void assert_span(Span span, const char *expected)
{
    ck_assert_msg(span_equals(span, expected), "got '%.*s', expected '%s'", (int)span.size, span.data, expected);
}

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
