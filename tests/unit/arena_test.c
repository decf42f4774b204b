#include "tests/unit/core_test.h"

static Job job;

static void set_up(void)
{
    job_init(&job, 0);
}

static void tear_down(void)
{
    job_reset(&job, 0);
    ck_assert_uint_eq(job.memory_held, 0);
}

START_TEST(allocations_are_aligned_and_apart)
{
    static const size_t sizes[] = {0, 1, 7, 8, 9, 300000, 3, 20 << 20, 5};
    unsigned char *starts[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        starts[i] = arena_alloc_raw(&job.arena, sizes[i]);
        ck_assert(starts[i] && (uintptr_t)starts[i] % 8 == 0);
        memset(starts[i], (int)i, sizes[i]);
    }
    for (size_t i = 1; i < COUNT_OF(sizes); i++)
        ck_assert(starts[i][0] == i && starts[i][sizes[i] - 1] == i);
}
END_TEST

START_TEST(rewinding_reuses_memory_and_keeps_what_came_before)
{
    const char *kept = arena_copy(&job.arena, "kept", 5);
    ArenaMark mark = arena_mark(&job.arena);
    size_t held = 0;
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 20; i++) {
            char *bytes = arena_alloc(&job.arena, 100000);
            ck_assert(!bytes[0] && !bytes[99999]);
            memset(bytes, 1, 100000);
        }
        arena_rewind(&job.arena, mark);
        held = held ? held : job.memory_held;
        ck_assert_uint_eq(job.memory_held, held);
    }
    ck_assert_str_eq(kept, "kept");
}
END_TEST

START_TEST(what_one_arena_has_rewound_serves_the_other)
{
    ArenaMark mark = arena_mark(&job.scratch);
    arena_alloc(&job.scratch, 4 << 20);
    arena_rewind(&job.scratch, mark);
    size_t held = job.memory_held;
    char *kept = memset(arena_alloc(&job.arena, 3 << 20), 1, 3 << 20);
    ck_assert_uint_eq(job.memory_held, held);
    arena_alloc(&job.scratch, 4 << 20);
    ck_assert(kept[0] == 1 && kept[(3 << 20) - 1] == 1);
}
END_TEST

START_TEST(reset_keeps_no_more_than_it_is_asked_to)
{
    arena_alloc(&job.arena, 1);
    arena_alloc(&job.arena, 4 << 20);
    arena_reset(&job.arena, 1 << 20);
    ck_assert(job.memory_held > 0 && job.memory_held <= 1 << 20);
}
END_TEST

START_TEST(the_limit_covers_both_arenas)
{
    job.memory_limit = 3 << 20;
    arena_alloc(&job.arena, 2 << 20);
    assert_job_fails(&job, "memory-limit", arena_alloc(&job.scratch, 2 << 20));
    ck_assert_uint_le(job.memory_held, job.memory_limit);
}
END_TEST

START_TEST(an_array_whose_size_would_wrap_is_refused)
{
    assert_job_fails(&job, "out-of-memory", (void)NEW_ARRAY(&job.arena, uint64_t, SIZE_MAX / sizeof(uint64_t) + 2));
}
END_TEST

START_TEST(a_loop_visits_what_an_array_held_at_its_start)
{
    int numbers[100];
    VEC(int *) pointers = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        vec_push(&job.arena, pointers, &numbers[i]);
    size_t visited = 0;
    for_each(int, pointer, pointers) {
        ck_assert_ptr_eq(pointer, &numbers[visited++]);
        vec_push(&job.arena, pointers, pointer);
    }
    ck_assert_uint_eq(visited, COUNT_OF(numbers));
    ck_assert_ptr_eq(vec_last(pointers), &numbers[COUNT_OF(numbers) - 1]);
}
END_TEST

START_TEST(sorting_undoes_a_shuffle)
{
    uint64_t random = 1;
    uint64_t keys[200];
    for (uint32_t count = 0; count <= COUNT_OF(keys); count++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t place = random_below(&random, i + 1);
            keys[i] = place == i ? 0 : keys[place];
            keys[place] = (uint64_t)(i / 2) << 56;
        }
        sort_keys(&job.scratch, keys, count);
        for (uint32_t i = 0; i < count; i++)
            ck_assert(keys[i] == (uint64_t)(i / 2) << 56);
    }
}
END_TEST

START_TEST(a_table_finds_each_value_under_its_own_hash_only)
{
    Table table = {0};
    Probe probe = table_probe(0);
    ck_assert_uint_eq(table_next(&table, &probe), 0);
    /* All these hashes start at the last slot, so each search wraps around. */
    for (uint32_t value = 1; value <= 300; value++)
        table_add(&job.arena, &table, value % 100 << 16 | 0xffffU, value);
    for (uint32_t key = 0; key <= 100; key++) {
        uint32_t found = 0;
        probe = table_probe(key << 16 | 0xffffU);
        for (uint32_t value; (value = table_next(&table, &probe)); found++)
            ck_assert_uint_eq(value % 100, key);
        ck_assert_uint_eq(found, key < 100 ? 3 : 0);
    }
}
END_TEST

START_TEST(an_update_replaces_the_value_just_found)
{
    Table table = {0};
    table_add(&job.arena, &table, 7, 1);
    Probe probe = table_probe(7);
    table_next(&table, &probe);
    table_update(&table, &probe, 2);
    probe = table_probe(7);
    ck_assert_uint_eq(table_next(&table, &probe), 2);
    ck_assert_uint_eq(table_next(&table, &probe), 0);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("arena");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, allocations_are_aligned_and_apart);
    tcase_add_test(tests, rewinding_reuses_memory_and_keeps_what_came_before);
    tcase_add_test(tests, what_one_arena_has_rewound_serves_the_other);
    tcase_add_test(tests, reset_keeps_no_more_than_it_is_asked_to);
    tcase_add_test(tests, the_limit_covers_both_arenas);
    tcase_add_test(tests, an_array_whose_size_would_wrap_is_refused);
    tcase_add_test(tests, a_loop_visits_what_an_array_held_at_its_start);
    tcase_add_test(tests, sorting_undoes_a_shuffle);
    tcase_add_test(tests, a_table_finds_each_value_under_its_own_hash_only);
    tcase_add_test(tests, an_update_replaces_the_value_just_found);
    return run_tests("arena", tests);
}
