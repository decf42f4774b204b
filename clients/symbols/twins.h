/* Where debug twins are kept. The caller frees the paths. */
#ifndef CLIENTS_SYMBOLS_TWINS_H
#define CLIENTS_SYMBOLS_TWINS_H

#include "base/io/audience.h"
#include "base/problem.h"
#include "opt/context/options.h"
#include "protocol/answer/answer.h"

bool is_twin_name(const char *name);

/* `x.dbg.spv` for `x.spv`. */
char *twin_path_beside(const char *output);

/* The name holds both hashes, so only an equal twin can take the place of another. */
char *twin_path_in_symbols(const char *folder, const char *code_hash, Span twin);

/* Whether the name says that the twin is of other code. It says nothing of a twin that was written beside its module.
 */
bool twin_name_rules_out(const char *name, const char *code_hash);

/* Whether the twin holds the hash at all, which is far cheaper to learn than what its code hashes to. */
bool twin_mentions(Span twin, const char *code_hash);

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
