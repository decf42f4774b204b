/* From places in a shipped module to the source, by way of its debug twin. optimizer_symbolize() is the way in. */
#ifndef OPT_REPORTS_SYMBOLIZE_H
#define OPT_REPORTS_SYMBOLIZE_H

#include "debuginfo/twin/twin_format.h"
#include "opt/context/result.h"

/* The module that ships beside a twin. */
Span shipped_bytes(const StoredModule *module, bool keep_names);

TwinContent twin_content(const StoredModule *twin);

/* Gives the hash of a shipped module's code. */
void identify_shipped(Job *job, Span shipped, char code_hash[HASH_TEXT_SIZE]);

/* Leaves `summary` alone if `twin` is no module. */
void summarize_twin(Job *job, Span twin, TwinSummary *summary);

/* Gives one Symbol for each of the query's places, and the hash of the twin's code. */
const Symbol *symbolize(Job *job, Span twin, const SymbolQuery *query, char code_hash[HASH_TEXT_SIZE]);

#endif
