/* Where debug twins are kept. The caller frees the paths. */
#ifndef CLIENTS_SYMBOLS_TWINS_H
#define CLIENTS_SYMBOLS_TWINS_H

#include "base/buffer.h"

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

#endif
