/* Writes an optimized module, and its debug twin if it was split. */
#ifndef CLIENTS_SYMBOLS_STORE_H
#define CLIENTS_SYMBOLS_STORE_H

#include "base/io/audience.h"
#include "base/problem.h"
#include "opt/context/options.h"
#include "protocol/answer/answer.h"

typedef struct Destination {
    const char *module;
    const char *symbols; /* the folder for the twin, or NULL to put it beside the module */
    bool makes_folders;  /* whether a missing folder above the module is made, or is an error */
    Audience audience;   /* of all that the module was made from */
} Destination;

/* Takes a good answer, and returns false if a file cannot be written. `*twin_path` is set if a twin is written, and
 * lasts as long as the answer.
 *
 * A twin that would replace one with more debug info is taken out of the answer instead. If the file that then stays
 * does not fit the new module, the answer says so. If the options make `missing-twin` an error, the answer becomes
 * that error, and nothing is written. */
bool store_module(const Destination *destination, const Options *options, Answer *answer, const char **twin_path,
                  Problem *problem);

#endif
