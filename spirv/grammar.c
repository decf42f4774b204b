#include "spirv/grammar.h"

#include <stddef.h>
#include <string.h>

typedef struct Enumerant {
    uint32_t value;
    uint32_t name;
    uint32_t operands;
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

const OperandPattern *enumerant_operands(const Enumeration *enumeration, uint32_t value)
{
    const Enumerant *sorted = enumerants + enumeration->first;
    for (uint32_t low = 0, high = enumeration->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (sorted[middle].value == value)
            return patterns + sorted[middle].operands;
        if (sorted[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
