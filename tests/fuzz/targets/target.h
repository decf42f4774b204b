/* What a fuzz target is. libfuzzer_main.c and replay_main.c drive the same ones. */
#ifndef TESTS_FUZZ_TARGETS_TARGET_H
#define TESTS_FUZZ_TARGETS_TARGET_H

#include "base/allocate.h"
#include "opt/optimize.h"
#include "protocol/rpc.h"

typedef struct Random {
    uint64_t state;
} Random;

/* A number below `limit`, which is not 0. */
static inline uint32_t random_below(Random *random, size_t limit)
{
    random->state = random->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t mixed = (random->state ^ random->state >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return (uint32_t)((mixed >> 32) * limit >> 32);
}

static inline bool one_in(Random *random, uint32_t count)
{
    return random_below(random, count) == 0;
}

#define RANDOM_ITEM(random, array) ((array)[random_below(random, COUNT_OF(array))])

/* An input that is changed in place. */
typedef struct Sample {
    char *data;
    size_t size;
    size_t capacity;
} Sample;

typedef struct Target {
    const char *name;
    void (*run)(Span input); /* aborts on a fault */
    void (*mutate)(Sample *sample, Random *random);
    uint32_t blind_percent; /* of libFuzzer's mutations, those left to its own mutator, which knows no format */
} Target;

extern const Target spirv_target, debug_info_target, rpc_target, http_target, pipeline_target, cache_entry_target;

/* Also prepares the process. Exits if there is no such target. */
const Target *target_start(const char *name);

/* With SPVOPT_FUZZ_EXPLAIN set, each job's flags and errors are printed. */
bool target_explains(void);

#define EXPECT(condition) ((condition) ? (void)0 : target_fail(__FILE__, __LINE__, #condition))
_Noreturn void target_fail(const char *file, int line, const char *what);

/* Exits if it cannot. */
Buffer target_read_file(const char *path);

/* There is one for each number below this, and each lasts as long as the process. */
enum {
    OPTIMIZER_COUNT = 3,
};
Optimizer *target_optimizer(size_t number);

/* Reads all that a result points to, and aborts if it breaks the contract of optimize.h or blames a pass. */
const Result *checked(const Result *result);

/* Prints an answer as a reply, checks that a client can read it back, and frees it. */
void check_answer(Span id, Answer answer);

#endif
