#include "spirv/grammar/grammar.h"

#include <stddef.h>
#include <string.h>

typedef struct OpcodeInfo {
    uint32_t name;
    uint16_t operands;
    uint16_t requirement;
} OpcodeInfo;

typedef struct Enumerant {
    uint32_t value;
    uint32_t name;
    uint16_t operands;
    uint16_t requirement;
} Enumerant;

struct Enumeration {
    uint32_t name;
    uint16_t first;
    uint16_t count;
};

#include "grammar_tables.inc"

const char *opcode_name(uint32_t op)
{
    return names + opcode_table[opcode_rows[op]].name;
}

const OperandPattern *opcode_operands(uint32_t op)
{
    return patterns + opcode_table[opcode_rows[op]].operands;
}

const Enumeration *grammar_operand_kind(uint32_t kind)
{
    return &operand_kinds[kind];
}

const Enumeration *grammar_extended_set(const char *name)
{
    for (size_t i = 0; i < sizeof extended_sets / sizeof extended_sets[0]; i++) {
        if (strcmp(names + extended_sets[i].name, name) == 0)
            return &extended_sets[i];
    }
    return NULL;
}

const char *enumeration_name(const Enumeration *enumeration)
{
    return names + enumeration->name;
}

static const Enumerant *find_enumerant(const Enumeration *enumeration, uint32_t value)
{
    const Enumerant *sorted = enumerants + enumeration->first;
    uint32_t guess = enumeration->count ? value - sorted->value : 0; /* the core values have few gaps */
    if (guess < enumeration->count && sorted[guess].value == value)
        return &sorted[guess];
    for (uint32_t low = 0, high = enumeration->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (sorted[middle].value == value)
            return &sorted[middle];
        if (sorted[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const OperandPattern *enumerant_operands(const Enumeration *enumeration, uint32_t value)
{
    const Enumerant *enumerant = find_enumerant(enumeration, value);
    return enumerant ? patterns + enumerant->operands : NULL;
}

const char *enumerant_name(const Enumeration *enumeration, uint32_t value)
{
    return names + find_enumerant(enumeration, value)->name;
}

const Enumeration *grammar_capabilities(void)
{
    return &operand_kinds[CAPABILITY_KIND];
}

const Requirement *opcode_requirement(uint32_t op)
{
    return &requirements[opcode_table[opcode_rows[op]].requirement];
}

const Requirement *enumerant_requirement(const Enumeration *enumeration, uint32_t value)
{
    return &requirements[find_enumerant(enumeration, value)->requirement];
}

const uint32_t *required_capabilities(const Requirement *requirement, uint32_t *count)
{
    *count = lists[requirement->capabilities];
    return &lists[requirement->capabilities + 1];
}

bool capability_implies(uint32_t capability, uint32_t other) // NOLINT(misc-no-recursion): the grammar bounds it
{
    const Enumerant *known = capability == other ? NULL : find_enumerant(grammar_capabilities(), capability);
    uint32_t count = 0;
    const uint32_t *implied = known ? required_capabilities(&requirements[known->requirement], &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (capability_implies(implied[i], other))
            return true;
    }
    return capability == other;
}

const char *required_extension(const Requirement *requirement, uint32_t index)
{
    return index < lists[requirement->extensions] ? names + lists[requirement->extensions + 1 + index] : NULL;
}

bool extension_is_known(const char *name)
{
    for (size_t row = 0; row < sizeof requirements / sizeof requirements[0]; row++) {
        const char *extension;
        for (uint32_t i = 0; (extension = required_extension(&requirements[row], i)); i++) {
            if (strcmp(extension, name) == 0)
                return true;
        }
    }
    return false;
}
