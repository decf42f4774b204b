/* Small random changes that know a format, so that most mutants get past its parser. */
#ifndef TESTS_FUZZ_TARGETS_MUTATORS_H
#define TESTS_FUZZ_TARGETS_MUTATORS_H

#include "tests/fuzz/targets/target.h"

void mutate_code(Sample *module, Random *random);
void mutate_debug_info(Sample *module, Random *random);

/* Inserts, removes, repeats or replaces a piece of text. `word` is one that the format gives a meaning to. */
void mutate_text(Sample *text, Random *random, const char *word);
void mutate_json(Sample *text, Random *random);

/* The name of a pass or a preset. */
const char *random_step(Random *random);

#endif
