/* Reads a module once, makes each variant many times, and prints the CPU seconds that one round of them takes. */
#include "opt/optimize.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    LARGEST_MODULE = 64 << 20,
    ROUNDS = 20,
};

static int time_variants(Optimizer *optimizer, Span module, char **variants)
{
    optimizer_prepare(optimizer, module, &(Options){.pipeline = "O"});
    clock_t start = clock();
    for (int round = 0; round < ROUNDS; round++) {
        for (char **variant = variants; *variant; variant++) {
            const Result *result = optimizer_run_variant(optimizer, *variant);
            if (result->outcome != OUTCOME_DONE) {
                (void)fprintf(stderr, "%s\n", result->diagnostics[0].message);
                return EXIT_FAILURE;
            }
        }
    }
    printf("%.9f\n", (double)(clock() - start) / CLOCKS_PER_SEC / ROUNDS);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        (void)fputs("usage: variants ID=VALUE,... [ID=VALUE,...]... <MODULE\n", stderr);
        return EXIT_FAILURE;
    }
    char *data = malloc(LARGEST_MODULE);
    Optimizer *optimizer = optimizer_create(0);
    int status = EXIT_FAILURE;
    if (data && optimizer)
        status = time_variants(optimizer, (Span){data, fread(data, 1, LARGEST_MODULE, stdin)}, argv + 1);
    optimizer_destroy(optimizer);
    free(data);
    return status;
}
