/* What the protocol's unit tests share. */
#ifndef TESTS_UNIT_PROTOCOL_TEST_H
#define TESTS_UNIT_PROTOCOL_TEST_H

#include "base/allocate.h"
#include "base/buffer.h"
#include "tests/unit/runner.h"

static inline void assert_span(Span span, const char *expected)
{
    ck_assert_msg(span_equals(span, expected), "got '%.*s', expected '%s'", (int)span.size, span.data, expected);
}

#endif
