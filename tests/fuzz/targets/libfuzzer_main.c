/* fuzz_target --target=NAME [LIBFUZZER'S ARGUMENTS...] */
#include "tests/fuzz/targets/target.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const Target *target;

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    static const char flag[] = "--target="; /* libFuzzer leaves flags with two dashes alone */
    const char *name = "";
    for (int i = 1; i < *count; i++) {
        if (span_starts_with(span_of((*arguments)[i]), flag))
            name = (*arguments)[i] + sizeof flag - 1;
    }
    target = target_start(name);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target->run((Span){(const char *)data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    Random random = {seed};
    if (random_below(&random, 100) < target->blind_percent)
        return LLVMFuzzerMutate(data, size, capacity);
    Sample sample = {(char *)data, size, capacity};
    target->mutate(&sample, &random);
    return sample.size;
}
