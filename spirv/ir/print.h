/* The IR as text, for people. It resembles SPIR-V assembly, but shows what passes see: ids are the IR's own, which last
 * from pass to pass, and there are no debug instructions. Nothing reads it back. */
#ifndef SPIRV_IR_PRINT_H
#define SPIRV_IR_PRINT_H

#include "spirv/ir/ir.h"

/* Gives the name to show beside an id, or NULL. */
typedef struct Namer {
    const char *(*name_of)(const void *context, const Inst *inst);
    const void *context;
} Namer;

/* The text is in the module's scratch arena. The module is left exactly as it is. */
const char *print_module(const Module *module, Namer namer);

#endif
