/* From places in a shipped module to the source, by way of its debug twin. optimizer_symbolize() is the way in. */
#ifndef OPT_SYMBOLIZE_H
#define OPT_SYMBOLIZE_H

#include "opt/result.h"
#include "spirv/job.h"

/* Gives the hash of a shipped module's code. */
void identify_shipped(Job *job, Bytes shipped, char code_hash[HASH_TEXT_SIZE]);

/* Gives one Symbol for each of the query's places, and the hash of the twin's code. */
const Symbol *symbolize(Job *job, Bytes twin, const SymbolQuery *query, char code_hash[HASH_TEXT_SIZE]);

#endif
