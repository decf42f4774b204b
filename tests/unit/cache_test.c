/* What the daemon's cache keeps when it is full. */
#include "base/allocate.h"
#include "server/cache/cache.h"
#include "tests/unit/runner.h"

enum {
    RESULT_BYTES = 30000,
    FIT = 1000, /* results, give or take the bookkeeping */
};

static Counters counters;
static Cache cache;

static void set_up(void)
{
    counters = (Counters){0};
    cache = (Cache){.capacity = (size_t)FIT * RESULT_BYTES, .counters = &counters};
}

static void tear_down(void)
{
    cache_clear(&cache);
    ck_assert(counters.cache_bytes == 0 && counters.cache_entries == 0 && cache.index.count == 0);
}

static bool hits(unsigned job, size_t size)
{
    Digest key = digest_of((Span){(const char *)&job, sizeof job});
    SharedAnswer *answer = cache_find(&cache, &key);
    bool is_hit = answer != NULL;
    if (!is_hit) {
        answer = shared_answer_create(&(Buffer){.capacity = size}, &key);
        cache_add(&cache, &key, answer);
    }
    shared_answer_release(answer);
    if (counters.cache_bytes > cache.capacity)
        ck_abort_msg("the cache is over its capacity");
    return is_hit;
}

static unsigned percent_hit(unsigned first, unsigned count)
{
    unsigned hit_count = 0;
    for (unsigned job = first; job < first + count; job++)
        hit_count += hits(job, RESULT_BYTES);
    return hit_count * 100 / count;
}

static void fill_with_results_that_were_hit(void)
{
    percent_hit(1 << 20, FIT * 95 / 100);
    ck_assert_uint_eq(percent_hit(1 << 20, FIT * 95 / 100), 100);
}

/* The number of jobs, and the percentage that must hit. No policy could hit more than FIT of them. */
static const unsigned cycles[][2] = {{FIT * 95 / 100, 100}, {FIT * 111 / 100, 85}, {FIT * 2, 45}, {FIT * 4, 22}};

START_TEST(every_rerun_hits_nearly_all_that_fits)
{
    percent_hit(0, cycles[_i][0]);
    for (int run = 0; run < 3; run++)
        ck_assert_uint_ge(percent_hit(0, cycles[_i][0]), cycles[_i][1]);
}
END_TEST

START_TEST(a_new_build_displaces_an_old_one)
{
    fill_with_results_that_were_hit();
    percent_hit(0, cycles[_i][0]);
    ck_assert_uint_ge(percent_hit(0, cycles[_i][0]), cycles[_i][0] < FIT * 2 ? 55 : 0);
    percent_hit(0, cycles[_i][0]);
    ck_assert_uint_ge(percent_hit(0, cycles[_i][0]), cycles[_i][1]);
}
END_TEST

START_TEST(a_small_new_build_hits_on_its_first_rerun)
{
    fill_with_results_that_were_hit();
    percent_hit(0, FIT * 6 / 10);
    ck_assert_uint_eq(percent_hit(0, FIT * 6 / 10), 100);
}
END_TEST

START_TEST(a_build_that_was_evicted_gets_back_in)
{
    percent_hit(0, FIT / 2);
    fill_with_results_that_were_hit();
    percent_hit(0, FIT / 2);
    percent_hit(0, FIT / 2);
    ck_assert_uint_eq(percent_hit(0, FIT / 2), 100);
}
END_TEST

START_TEST(what_is_in_use_survives_a_scan)
{
    percent_hit(0, FIT * 3 / 10);
    percent_hit(0, FIT * 3 / 10);
    percent_hit(FIT, FIT * 10);
    ck_assert_uint_eq(percent_hit(0, FIT * 3 / 10), 100);
}
END_TEST

START_TEST(an_immediate_repeat_always_hits)
{
    uint32_t random = 1;
    for (int step = 0; step < 5000; step++) {
        random = random * 1664525 + 1013904223;
        unsigned job = (random >> 16) % 300;
        size_t size = job == 0 ? cache.capacity * 4 / 10 : (size_t)job * job * 10;
        if (!hits(job, size))
            ck_assert(hits(job, size));
    }
    ck_assert_uint_gt(counters.cache_evictions, 1000);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("cache");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, every_rerun_hits_nearly_all_that_fits, cycles);
    add_table_test(tests, a_new_build_displaces_an_old_one, cycles);
    tcase_add_test(tests, a_small_new_build_hits_on_its_first_rerun);
    tcase_add_test(tests, a_build_that_was_evicted_gets_back_in);
    tcase_add_test(tests, what_is_in_use_survives_a_scan);
    tcase_add_test(tests, an_immediate_repeat_always_hits);
    return run_tests("cache", tests);
}
