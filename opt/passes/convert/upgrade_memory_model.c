/* Moves a module from the GLSL450 memory model to Vulkan's, where each access says what decorations used to say:
 *  - Coherent memory is made available by each write and visible by each read, to the queue family. Workgroup memory
 *    was always coherent within its workgroup.
 *  - Volatile becomes an operand of the access, or a part of an atomic's semantics.
 *  - Device scope becomes QueueFamily, which is all that it meant, and SequentiallyConsistent becomes AcquireRelease.
 *  - A barrier in a tessellation control shader orders the outputs, which it did without saying so.
 *
 * Left alone: a module with any other memory model. */
#include "opt/analysis/pointers.h"
#include "opt/analysis/qualifiers.h"
#include "opt/edit/conversions.h"
#include "opt/transforms/memory_operands.h"

#include <spirv/unified1/GLSL.std.450.h>

/* The oldest supported headers do not name these. */
enum {
    OP_COOPERATIVE_MATRIX_LOAD = 4457,
    OP_COOPERATIVE_MATRIX_STORE = 4458,
};

enum {
    ORDERINGS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask,
};

typedef struct Upgrader {
    Pass *pass;
    Qualifiers qualifiers;
    IdNumbers orders_outputs; /* the functions that a tessellation control shader runs */
} Upgrader;

static void find_control_functions(Upgrader *upgrader)
{
    Arena *scratch = upgrader->pass->scratch;
    Insts pending = {0};
    for_each(Inst, entry, upgrader->pass->module->entry_points) {
        if (literal(entry, 0) == SpvExecutionModelTessellationControl)
            vec_push(scratch, pending, arg(entry, 1));
    }
    while (pending.count) {
        Inst *def = vec_pop(pending);
        if (number_get(&upgrader->orders_outputs, def))
            continue;
        number_set(scratch, &upgrader->orders_outputs, def, true);
        for_each_block(block, as_function(def)) {
            for_each_inst(inst, block) {
                if (inst->op == SpvOpFunctionCall)
                    vec_push(scratch, pending, arg(inst, 0));
            }
        }
    }
}

/* An access to a whole struct has the qualifiers of each member. */
static uint32_t qualifiers_of_access(const Upgrader *upgrader, const Inst *pointer)
{
    uint32_t bits = qualifiers_of(&upgrader->qualifiers, pointer);
    if (pointee_type(pointer) && is_aggregate_type(pointee_type(pointer)) &&
        storage_class(pointer) != SpvStorageClassUniformConstant) {
        bits |= pointer_has_decoration(pointer, SpvDecorationCoherent) ? QUALIFIER_COHERENT : 0;
        bits |= pointer_has_decoration(pointer, SpvDecorationVolatile) ? QUALIFIER_VOLATILE : 0;
    }
    return bits;
}

static AddedOperands operands_for(const Upgrader *upgrader, Inst *pointer, bool writes)
{
    uint32_t qualifiers = qualifiers_of_access(upgrader, pointer);
    uint32_t storage = storage_class(pointer_root(pointer));
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
                     storage == SpvStorageClassPhysicalStorageBuffer;
    AddedOperands added = {.bits = qualifiers & QUALIFIER_VOLATILE ? SpvMemoryAccessVolatileMask : 0};
    if (storage == SpvStorageClassWorkgroup || (is_buffer && qualifiers & QUALIFIER_COHERENT)) {
        added.bits |= SpvMemoryAccessNonPrivatePointerMask;
        added.scope_bit = writes ? SpvMemoryAccessMakePointerAvailableMask : SpvMemoryAccessMakePointerVisibleMask;
        added.scope = constant_uint(upgrader->pass->module, is_buffer ? SpvScopeQueueFamily : SpvScopeWorkgroup);
    }
    return added;
}

/* `at` is the place of the memory operands. */
static void upgrade_access(const Upgrader *upgrader, Inst *access, uint32_t at, bool writes)
{
    if (at <= access->count)
        add_memory_operands(upgrader->pass, access, at, operands_for(upgrader, arg(access, 0), writes));
}

static void upgrade_copy(const Upgrader *upgrader, Inst *copy)
{
    AddedOperands to_target = operands_for(upgrader, arg(copy, 0), true);
    AddedOperands to_source = operands_for(upgrader, arg(copy, 1), false);
    if (!to_target.bits && !to_source.bits)
        return;
    if (copy->op == SpvOpCopyMemorySized)
        pass_refuse(upgrader->pass, copy,
                    "upgrade-memory-model cannot convert an OpCopyMemorySized of shared, coherent or volatile memory; "
                    "use loads and stores");
    add_copy_operands(upgrader->pass, copy, to_target, to_source);
}

static void upgrade_image_access(const Upgrader *upgrader, Inst *access, bool writes)
{
    uint32_t qualifiers = qualifiers_of(&upgrader->qualifiers, arg(access, 0));
    AddedOperands added = {.bits = qualifiers & QUALIFIER_VOLATILE ? SpvImageOperandsVolatileTexelMask : 0};
    if (qualifiers & QUALIFIER_COHERENT) {
        added.bits |= SpvImageOperandsNonPrivateTexelMask;
        added.scope_bit = writes ? SpvImageOperandsMakeTexelAvailableMask : SpvImageOperandsMakeTexelVisibleMask;
        added.scope = constant_uint(upgrader->pass->module, SpvScopeQueueFamily);
    }
    add_image_operands(upgrader->pass, access, writes ? 3 : 2, added);
}

/* Modf and Frexp write through a pointer and have no memory operands, so a store does it for them. */
static void upgrade_extended(const Upgrader *upgrader, Inst *inst)
{
    Pass *pass = upgrader->pass;
    uint32_t number = is_extended(inst, SET_GLSL) ? literal(inst, 1) : GLSLstd450Bad;
    if ((number != GLSLstd450Modf && number != GLSLstd450Frexp) || inst->count != 4)
        return;
    Inst *pointer = arg(inst, 3);
    Inst *type = is_pointer_type(pointer->type) ? pointee_type(pointer) : NULL;
    if (!type || !operands_for(upgrader, pointer, true).bits)
        return;
    number = number == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct;
    Inst *both = edit_insert(pass, inst, SpvOpExtInst, edit_new_struct(pass, ARGS(ID(inst->type), ID(type))),
                             ARGS(ID(arg(inst, 0)), LITERAL(number), ID(arg(inst, 2))));
    Inst *second = edit_insert(pass, inst, SpvOpCompositeExtract, type, ARGS(ID(both), LITERAL(1)));
    upgrade_access(upgrader, edit_insert(pass, inst, SpvOpStore, NULL, ARGS(ID(pointer), ID(second))), 2, true);
    edit_rewrite(pass, inst, SpvOpCompositeExtract, ARGS(ID(both), LITERAL(0)));
}

static void set_word(Pass *pass, Inst *inst, uint32_t index, uint32_t word)
{
    edit_set_operand(pass, &inst->operands[index], constant_scalar(pass->module, arg(inst, index)->type, word));
}

static void replace_scope(Pass *pass, Inst *inst, uint32_t index, uint32_t old, uint32_t scope)
{
    uint32_t found;
    if (constant_index(arg(inst, index), &found) && found == old)
        set_word(pass, inst, index, scope);
}

/* `strongest` is the ordering that takes the place of SequentiallyConsistent. */
static void upgrade_semantics(Pass *pass, Inst *inst, uint32_t index, uint32_t strongest, uint32_t added)
{
    uint32_t semantics;
    if (!constant_index(arg(inst, index), &semantics))
        return;
    if (semantics & SpvMemorySemanticsSequentiallyConsistentMask)
        semantics = (semantics & ~(uint32_t)(SpvMemorySemanticsSequentiallyConsistentMask | ORDERINGS)) | strongest;
    if (added & ORDERINGS)
        semantics &= ~(uint32_t)ORDERINGS;
    set_word(pass, inst, index, semantics | added);
}

static bool is_atomic(uint32_t op)
{
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT || op == SpvOpAtomicFMinEXT ||
           op == SpvOpAtomicFMaxEXT;
}

static void upgrade_atomic(const Upgrader *upgrader, Inst *atomic)
{
    Pass *pass = upgrader->pass;
    bool is_volatile = qualifiers_of(&upgrader->qualifiers, arg(atomic, 0)) & QUALIFIER_VOLATILE;
    uint32_t added = is_volatile ? SpvMemorySemanticsVolatileMask : 0;
    uint32_t strongest = atomic->op == SpvOpAtomicLoad    ? SpvMemorySemanticsAcquireMask
                         : atomic->op == SpvOpAtomicStore ? SpvMemorySemanticsReleaseMask
                                                          : SpvMemorySemanticsAcquireReleaseMask;
    replace_scope(pass, atomic, 1, SpvScopeDevice, SpvScopeQueueFamily);
    upgrade_semantics(pass, atomic, 2, strongest, added);
    if (atomic->op == SpvOpAtomicCompareExchange || atomic->op == SpvOpAtomicCompareExchangeWeak)
        upgrade_semantics(pass, atomic, 3, SpvMemorySemanticsAcquireMask, added);
}

static void upgrade_barrier(const Upgrader *upgrader, Inst *barrier)
{
    Pass *pass = upgrader->pass;
    uint32_t scope_at = barrier->op == SpvOpControlBarrier;
    uint32_t added = 0;
    if (barrier->op == SpvOpControlBarrier && number_get(&upgrader->orders_outputs, &barrier->block->function->def)) {
        added = SpvMemorySemanticsOutputMemoryMask | SpvMemorySemanticsAcquireReleaseMask;
        replace_scope(pass, barrier, scope_at, SpvScopeInvocation, SpvScopeWorkgroup);
    }
    replace_scope(pass, barrier, scope_at, SpvScopeDevice, SpvScopeQueueFamily);
    upgrade_semantics(pass, barrier, scope_at + 1, SpvMemorySemanticsAcquireReleaseMask, added);
}

static void upgrade(const Upgrader *upgrader, Inst *inst)
{
    switch (inst->op) {
    case SpvOpLoad:
        upgrade_access(upgrader, inst, 1, false);
        break;
    case SpvOpStore:
        upgrade_access(upgrader, inst, 2, true);
        break;
    case OP_COOPERATIVE_MATRIX_LOAD:
    case SpvOpCooperativeMatrixLoadNV:
        upgrade_access(upgrader, inst, 3, false);
        break;
    case OP_COOPERATIVE_MATRIX_STORE:
    case SpvOpCooperativeMatrixStoreNV:
        upgrade_access(upgrader, inst, 4, true);
        break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        upgrade_copy(upgrader, inst);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case SpvOpImageWrite:
        upgrade_image_access(upgrader, inst, inst->op == SpvOpImageWrite);
        break;
    case SpvOpExtInst:
        upgrade_extended(upgrader, inst);
        break;
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
        upgrade_barrier(upgrader, inst);
        break;
    default:
        if (is_atomic(inst->op))
            upgrade_atomic(upgrader, inst);
    }
}

static void run(Pass *pass)
{
    Module *module = pass->module;
    if (!has_memory_model(module, SpvMemoryModelGLSL450) || !pass_step(pass))
        return;
    if (module->version < SPIRV_VERSION(1, 3))
        pass_refuse(pass, module->modes.items[0],
                    "the Vulkan memory model needs SPIR-V 1.3, and the module is 1.%u; compile for vulkan1.1 or later",
                    module->version >> 8 & 0xffU);
    Upgrader upgrader = {.pass = pass, .qualifiers = {.arena = pass->scratch}};
    qualifiers_add_declared(&upgrader.qualifiers, module);
    find_control_functions(&upgrader);
    for_each_defined_function(function, module) {
        /* Users go first: a load that is rewritten is a new instruction, of which the analysis knows nothing. */
        cfg_analyze(function);
        for (uint32_t i = function->blocks.count; i--;) {
            for_each_inst_reverse(inst, function->blocks.items[i])
                upgrade(&upgrader, inst);
        }
    }
    edit_use_vulkan_memory_model(pass);
}

const PassInfo pass_upgrade_memory_model = {
    .name = "upgrade-memory-model",
    .summary = "Move from the GLSL450 memory model to Vulkan's",
    .run = run,
    .is_essential = true,
};
