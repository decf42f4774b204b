/* A small valid module, as words. */
#ifndef TESTS_UNIT_SAMPLE_MODULE_H
#define TESTS_UNIT_SAMPLE_MODULE_H

#include "spirv/grammar/grammar.h"

#define INSTRUCTION(op, ...) (uint32_t)(sizeof((uint32_t[]){0, __VA_ARGS__}) / 4) << 16 | SpvOp##op, __VA_ARGS__
#define BARE(op) (1U << 16 | SpvOp##op)

enum {
    MAIN = 1,
    VOID,
    SIGNATURE,
    UINT,
    POINTER,
    ONE,
    LABEL,
    LOCAL,
    BOUND,
};

static const uint32_t sample_module[] = {
    SpvMagicNumber,
    0x10000,
    0,
    BOUND,
    0,
    INSTRUCTION(Capability, SpvCapabilityShader),
    INSTRUCTION(MemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    INSTRUCTION(EntryPoint, SpvExecutionModelVertex, MAIN, 'm'),
    INSTRUCTION(Name, MAIN, 'm'),
    INSTRUCTION(TypeVoid, VOID),
    INSTRUCTION(TypeFunction, SIGNATURE, VOID),
    INSTRUCTION(TypeInt, UINT, 32, 0),
    INSTRUCTION(TypePointer, POINTER, SpvStorageClassFunction, UINT),
    INSTRUCTION(Constant, UINT, ONE, 1),
    INSTRUCTION(Function, VOID, MAIN, SpvFunctionControlMaskNone, SIGNATURE),
    INSTRUCTION(Label, LABEL),
    INSTRUCTION(Variable, POINTER, LOCAL, SpvStorageClassFunction),
    INSTRUCTION(Store, LOCAL, ONE),
    BARE(Return),
    BARE(FunctionEnd),
};

#endif
