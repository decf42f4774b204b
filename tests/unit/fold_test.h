/* What the folder's unit tests share: a module to hold constants, and short ways to write them. */
#ifndef TESTS_UNIT_FOLD_TEST_H
#define TESTS_UNIT_FOLD_TEST_H

#include "opt/fold/constant.h"
#include "opt/fold/float_format.h"

#include <check.h>

#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, (int)COUNT_OF(table))

typedef enum Kind {
    BOOL,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
} Kind;

static Job job;
static Options options;
static Pass pass;

static inline void add_capability(uint32_t capability)
{
    vec_push(pass.module->arena, pass.module->capabilities, capability);
}

static inline void set_up(void)
{
    job_init(&job, 0);
    options = (Options){0};
    pass = (Pass){.module = ir_new_module(&job), .options = &options, .scratch = &job.scratch};
    add_capability(SpvCapabilityInt8);
    add_capability(SpvCapabilityInt16);
    add_capability(SpvCapabilityFloat16);
}

static inline void tear_down(void)
{
    job_reset(&job, 0);
}

static inline Inst *type_of(Kind kind)
{
    if (kind == BOOL)
        return type_bool(pass.module);
    if (kind >= F16)
        return intern(pass.module, SpvOpTypeFloat, NULL, ARGS(LITERAL(16U << (kind - F16))));
    return intern(pass.module, SpvOpTypeInt, NULL, ARGS(LITERAL(8U << (kind - I8) % 4), LITERAL(kind < U8)));
}

static inline Inst *bits_of(Kind kind, uint64_t bits)
{
    return constant_scalar(pass.module, type_of(kind), bits);
}

static inline Inst *number(Kind kind, double value)
{
    return bits_of(kind, kind >= F16 ? float_encode(scalar_width(type_of(kind)), value, SpvFPRoundingModeRTE)
                                     : (uint64_t)(int64_t)value);
}

/* A scalar if `count` is 1. */
static inline Inst *vector_of(Kind kind, const double *values, uint32_t count)
{
    Arg parts[4] = {0};
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ID(number(kind, values[i]));
    if (count == 1)
        return parts[0].def;
    return intern(pass.module, SpvOpConstantComposite, type_vector(pass.module, type_of(kind), count),
                  (Args){parts, count});
}

#define VALUE(kind, ...)                                                                                               \
    vector_of(kind, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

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
