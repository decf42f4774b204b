/* The text "ID=VALUE,..." in which users give values to spec constants. It reads the same in every C locale. */
#ifndef OPT_FOLD_SPEC_VALUES_H
#define OPT_FOLD_SPEC_VALUES_H

#include "spirv/ir/ir.h"

typedef enum SpecValueKind {
    SPEC_VALUE_BOOLEAN,
    SPEC_VALUE_BITS,
    SPEC_VALUE_DECIMAL,
} SpecValueKind;

typedef struct SpecValue {
    uint32_t id;
    SpecValueKind kind;
    const char *text; /* as it was given */
    bool was_used;
} SpecValue;

/* In order of id. Where the text repeats an id, the last value counts. */
typedef VEC(SpecValue) SpecValues;

/* Both fail with FAILURE_OPTIONS on bad syntax, and take NULL for no values. The result is in the job's arena.
 * Checking takes a name in place of an id, but opt/spec_names.h must have replaced it before parsing. */
void spec_values_check(Job *job, const char *text);
SpecValues spec_values_parse(Job *job, const char *text);

bool spec_values_have_names(const char *text);

SpecValue *spec_values_find(SpecValues values, uint32_t id);

/* Reads the value as one of a boolean, integer or float type. Returns false if it does not fit. */
bool spec_value_bits(const Module *module, const SpecValue *value, const Inst *type, uint64_t *bits);

#endif
