/* fuzz_replay TARGET MUTANTS FILE...
 *
 * Runs a target on each file, and on that many mutants of it. It needs no libFuzzer, and makes the same mutants every
 * time. The name of each input is printed before it runs, so the last line names the one at fault, and it is
 * written to the file that SPVOPT_FUZZ_KEEP names, if that is set. */
#include "tests/fuzz/targets/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MUTANTS_IN_A_ROW = 3, /* each is made from the one before */
};

static void keep(Span input)
{
    const char *path = getenv("SPVOPT_FUZZ_KEEP");
    if (!path)
        return;
    FILE *file = fopen(path, "wb");
    EXPECT(file && fwrite(input.data, 1, input.size, file) == input.size && fclose(file) == 0);
}

/* In memory of its own size, so that a sanitizer sees a read past its end. */
static void run(const Target *target, Span input)
{
    keep(input);
    char *copy = memcpy(allocate(input.size), input.data, input.size);
    target->run((Span){copy, input.size});
    free(copy);
}

static void replay(const Target *target, const char *path, unsigned long mutants)
{
    Buffer original = target_read_file(path);
    printf("%s\n", path);
    run(target, buffer_span(&original));

    Random random = {original.size};
    Sample mutant = {allocate(2 * original.size), 0, 2 * original.size};
    for (unsigned long i = 0; i < mutants; i++) {
        if (i % MUTANTS_IN_A_ROW == 0)
            memcpy(mutant.data, original.data, mutant.size = original.size);
        target->mutate(&mutant, &random);
        printf("%s, mutant %lu\n", path, i + 1);
        run(target, (Span){mutant.data, mutant.size});
    }
    free(mutant.data);
    buffer_free(&original);
}

int main(int count, char **arguments)
{
    if (count < 4) {
        (void)fputs("usage: fuzz_replay TARGET MUTANTS FILE...\n", stderr);
        return 2;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    const Target *target = target_start(arguments[1]);
    for (int i = 3; i < count; i++)
        replay(target, arguments[i], strtoul(arguments[2], NULL, 10));
    return EXIT_SUCCESS;
}
