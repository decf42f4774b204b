/* Reads a stored debug twin, by the rules of docs/reference/symbols.md.
 *
 * Twins outlive the release that wrote them, so these rules are frozen. They rest on the twin's own words, and use
 * nothing that a later release may change: not the reader, the lifter, the validator or the writer. */
#ifndef DEBUGINFO_TWIN_TWIN_FORMAT_H
#define DEBUGINFO_TWIN_TWIN_FORMAT_H

#include "spirv/binary/input.h"

#define TWIN_HASH_MARK "spvopt codeHash "
#define TWIN_NAMES_MARK "spvopt keepNames"

/* A twin or a shipped module. An item's `is_debug` says that it does not ship, or is a name. */
typedef struct StoredModule {
    const Input *input;
    uint32_t *results;       /* of each item, or 0 */
    uint32_t *definitions;   /* for each id, one more than the index of its item */
    uint32_t first_debug_id; /* the shipped module's id bound */
    bool has_source_info;    /* whether any debug instruction is not a name */
} StoredModule;

const StoredModule *stored_read(Job *job, Span bytes);

/* For a module of any compiler, whose ids tell nothing. Only names, lines and the debug sets count as debug info, so it
 * can be asked for frames but cannot be stripped. */
const StoredModule *stored_read_unsplit(Job *job, Span bytes);

/* The words of the module that ships. */
Words stored_strip(const StoredModule *module, bool keep_names);

/* The hash that it holds, or NULL. */
const char *stored_code_hash(const StoredModule *module);
bool stored_ships_names(const StoredModule *module);

/* These tolerate damage: what is missing gives NULL or 0, and so does a NULL item. */
const InputItem *stored_definition(const StoredModule *module, uint32_t id);
uint32_t stored_word(const StoredModule *module, const InputItem *item, uint32_t index);
const char *stored_text(const StoredModule *module, const InputItem *item, uint32_t first_word);
const char *stored_string(const StoredModule *module, uint32_t id);

enum {
    NOT_A_DEBUG_OP = 0xffff,
};

/* The DebugOp of an instruction of either debug set, or NOT_A_DEBUG_OP. */
uint32_t stored_debug_op(const StoredModule *module, const InputItem *item);

/* Whether an instruction of a debug set is OpenCL's, whose numbers are literals. */
bool stored_is_opencl(const StoredModule *module, const InputItem *item);

#endif
