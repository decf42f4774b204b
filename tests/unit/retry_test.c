/* The waits between retries, which no test of a whole client could see without sitting through them. */
#include "clients/link/retry.h"
#include "tests/unit/runner.h"

/* conformance/test_clients.py holds Python to the same rows. */
static const struct {
    size_t failures;
    uint32_t asked_ms, least_ms, most_ms;
} delays[] = {{1, 0, 25, 50}, {3, 0, 100, 200}, {1000, 0, 1000, 2000}, {1, 700, 700, 750}, {1, 3600000, 30000, 30050}};

START_TEST(a_delay_doubles_and_follows_the_daemon_up_to_a_limit)
{
    Answer busy = {.code = RPC_BUSY, .retry_after_ms = delays[_i].asked_ms};
    uint64_t delay = retry_delay_ms(&busy, delays[_i].failures);
    ck_assert_uint_ge(delay, delays[_i].least_ms);
    ck_assert_uint_le(delay, delays[_i].most_ms);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("retry");
    add_table_test(tests, a_delay_doubles_and_follows_the_daemon_up_to_a_limit, delays);
    return run_tests("retry", tests);
}
