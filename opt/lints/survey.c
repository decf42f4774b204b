/* Walks each reachable function once, callees first. Every lint starts from what this collects, so a module with
 * nothing to look at costs no more than the walk. */
#include "opt/analysis/pointers.h"
#include "opt/lints/linter.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

enum {
    OP_COOPERATIVE_MATRIX_LOAD_TENSOR = 5367,
    OP_COOPERATIVE_MATRIX_PER_ELEMENT_OP = 5369,
};

/* Where the walk of a function stands while its callee is walked. */
typedef struct Visit {
    Routine *routine;
    Inst *next;
} Visit;

Inst *parameter_for(const Linter *linter, const Operand *argument)
{
    return callee_of(linter, argument->user)->parameters.items[operand_index(argument) - 1];
}

Operand *argument_for(const Linter *linter, const Inst *call, const Inst *parameter)
{
    const Insts *parameters = &callee_of(linter, call)->parameters;
    uint32_t index = 0;
    while (parameters->items[index] != parameter)
        index++;
    return &call->operands[index + 1];
}

bool writes_through(const Linter *linter, const Operand *use)
{
    const Inst *user = use->user;
    if (user->op == SpvOpLoad || derives_pointer(use) || is_lifetime_marker(user))
        return false;
    if (user->op == SpvOpCopyMemory)
        return operand_index(use) == 0;
    if (user->op == SpvOpFunctionCall)
        return !callee_of(linter, user)->is_surveyed || is_written(linter, parameter_for(linter, use));
    return true;
}

static Usage *touch(Linter *linter, const Inst *root)
{
    if (!linter->facts[root->id]) {
        Usage *usage = linter->facts[root->id] = NEW(linter->arena, Usage);
        usage->writes = root->op == SpvOpVariable && root->count > 1;
    }
    return linter->facts[root->id];
}

static bool is_root(const Inst *inst)
{
    return inst->op == SpvOpVariable || inst->op == SpvOpFunctionParameter;
}

static void note_write(Linter *linter, Inst *pointer, Inst *writer)
{
    const Inst *root = pointer_root(pointer);
    if (!is_root(root))
        return;
    Usage *usage = touch(linter, root);
    usage->writes++;
    usage->last_write = writer;
}

static bool callee_reads(const Linter *linter, const Operand *argument)
{
    const Routine *callee = callee_of(linter, argument->user);
    const Usage *usage = callee && callee->is_surveyed ? usage_of(linter, parameter_for(linter, argument)) : NULL;
    return usage && usage->early_read;
}

/* Front ends write some components of a vector by loading it, replacing them, and storing it back. */
static bool only_updates(const Inst *load)
{
    const Inst *user = load->uses->user;
    uint32_t base = user->op == SpvOpCompositeInsert;
    bool merges = user->op == SpvOpCompositeInsert || user->op == SpvOpVectorInsertDynamic ||
                  (user->op == SpvOpVectorShuffle && arg(user, 1) != load);
    return merges && operand_index(load->uses) == base;
}

/* A load through a tensor keeps the old matrix's elements only where it is clipped. A function that is mapped over a
 * matrix may fill it from the row and column alone. */
static bool only_fills_matrix(const Inst *load)
{
    const Inst *user = load->uses->user;
    if (user->op == OP_COOPERATIVE_MATRIX_LOAD_TENSOR)
        return operand_index(load->uses) == 1;
    if (user->op != OP_COOPERATIVE_MATRIX_PER_ELEMENT_OP || operand_index(load->uses) != 0 ||
        arg(user, 1)->op != SpvOpFunction)
        return false;
    const Inst *row = as_function(arg(user, 1))->parameters.first;
    const Inst *element = row && row->next ? row->next->next : NULL;
    return element && !element->uses;
}

/* Structs are copied with members yet to be written, as a ray's payload is on its way out. */
static bool only_moves_struct(const Inst *load)
{
    const Inst *user = load->uses->user;
    return (user->op == SpvOpStore && load->type->op == SpvOpTypeStruct) ||
           (user->op == SpvOpCompositeConstruct && user->type->op == SpvOpTypeStruct);
}

static bool is_lone_conversion(const Inst *inst)
{
    return ((inst->op >= SpvOpConvertFToU && inst->op <= SpvOpFConvert) || inst->op == SpvOpBitcast) &&
           has_one_use(inst);
}

/* Front ends copy an argument into a temporary just before the call. DXC does so even for an `out` parameter, if it has
 * another type. This gives that argument, or NULL. */
static Operand *copied_to_argument(const Inst *load)
{
    const Inst *store = load->uses->user;
    if (is_lone_conversion(store))
        store = store->uses->user;
    if (store->op != SpvOpStore || arg(store, 0)->op != SpvOpVariable || !arg(store, 0)->block)
        return NULL;
    enum {
        USES_OF_A_TEMPORARY = 3 /* the copy in, the call and the copy out */
    };
    Operand *use = arg(store, 0)->uses;
    for (uint32_t i = 0; use && i < USES_OF_A_TEMPORARY; i++, use = use->next_use) {
        if (use->user->op == SpvOpFunctionCall && use->user->block == load->block)
            return use;
    }
    return NULL;
}

static void note_read(Linter *linter, Inst *pointer, Inst *reader)
{
    Inst *root = pointer_root(pointer);
    if (!is_root(root))
        return;
    Usage *usage = touch(linter, root);
    if (usage->writes || usage->early_read)
        return;
    usage->early_read = reader;
    if (root->op == SpvOpVariable)
        vec_push(linter->arena, linter->read_early, root);
}

static void survey_load(Linter *linter, Inst *load)
{
    Inst *root = pointer_root(arg(load, 0));
    uint32_t storage = storage_class(root);
    if ((storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate) || !is_root(root) ||
        is_written(linter, root) || !load->uses)
        return;
    if (!has_one_use(load) ||
        (!only_updates(load) && !only_fills_matrix(load) && !only_moves_struct(load) && !copied_to_argument(load)))
        note_read(linter, root, load);
}

/* The load whose value `argument` points at a copy of, or NULL. */
static Inst *copied_load(const Linter *linter, const Operand *argument)
{
    const Usage *usage = is_root(argument->def) ? usage_of(linter, argument->def) : NULL;
    const Inst *store = usage ? usage->last_write : NULL;
    Inst *load = store && store->op == SpvOpStore ? arg(store, 1) : NULL;
    if (load && is_lone_conversion(load))
        load = arg(load, 0);
    return load && load->op == SpvOpLoad && has_one_use(load) && copied_to_argument(load) == argument ? load : NULL;
}

static void note_passed(Linter *linter, Inst *pointer, Operand *argument)
{
    const Inst *root = pointer_root(pointer);
    if (is_root(root) && !touch(linter, root)->early_read)
        usage_of(linter, root)->passed = argument;
}

static bool is_pointer(const Operand *operand)
{
    return operand->def && operand->def->type && operand->def->op != SpvOpFunction &&
           is_pointer_type(operand->def->type);
}

static void survey_call(Linter *linter, Routine *caller, Inst *call)
{
    Routine *callee = callee_of(linter, call);
    vec_push(linter->arena, callee->calls, call);
    caller->may_discard |= callee->may_discard;
    for_each_operand(argument, call) {
        if (!is_pointer(argument))
            continue;
        note_passed(linter, argument->def, argument);
        if (callee_reads(linter, argument)) {
            const Inst *load = copied_load(linter, argument);
            Inst *read = load ? arg(load, 0) : argument->def;
            note_passed(linter, read, argument);
            note_read(linter, read, call);
        }
        if (writes_through(linter, argument))
            note_write(linter, argument->def, call);
    }
}

static void survey_access_chain(Linter *linter, Inst *chain)
{
    const Inst *type = pointee_type(arg(chain, 0));
    for (uint32_t i = 1; type && i < chain->count; i++) {
        uint32_t index;
        if (!constant_index(arg(chain, i), &index) || index >= part_count(type)) {
            vec_push(linter->arena, linter->indexings, chain);
            return;
        }
        type = part_type(type, index);
    }
}

static void survey_other(Linter *linter, Routine *routine, Inst *inst)
{
    uint32_t traits = ir_traits(inst);
    if (traits & TRAIT_SPECULATABLE && inst->op != SpvOpSelect && inst->op != SpvOpBitcast)
        return;
    routine->may_discard |= is_discard(inst);
    if (traits & TRAIT_CONVERGENT || inst->op == SpvOpEmitMeshTasksEXT)
        vec_push(linter->arena, linter->collectives, inst);
    for_each_operand(operand, inst) {
        if (is_pointer(operand) && writes_through(linter, operand))
            note_write(linter, operand->def, inst);
    }
}

static void survey_inst(Linter *linter, Routine *routine, Inst *inst)
{
    switch (inst->op) {
    case SpvOpLoad:
        survey_load(linter, inst);
        break;
    case SpvOpStore:
        note_write(linter, arg(inst, 0), inst);
        if (is_pointer(&inst->operands[1]))
            note_write(linter, arg(inst, 1), inst);
        break;
    case SpvOpCopyMemory:
        note_read(linter, arg(inst, 1), inst);
        note_write(linter, arg(inst, 0), inst);
        break;
    case SpvOpFunctionCall:
        survey_call(linter, routine, inst);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        survey_access_chain(linter, inst);
        break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        vec_push(linter->arena, linter->indexings, inst);
        break;
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpFDiv:
    case SpvOpUMod:
    case SpvOpSMod:
    case SpvOpFMod:
    case SpvOpSRem:
    case SpvOpFRem:
        vec_push(linter->arena, linter->divisions, inst);
        break;
    default:
        survey_other(linter, routine, inst);
    }
}

/* The phis come first in a block. They matter here only if they let a pointer escape. */
static Inst *first_inst(const Block *block)
{
    return block->phis.first ? block->phis.first : block->body.first;
}

static Inst *next_inst(const Inst *inst)
{
    const Blocks *blocks = &inst->block->function->blocks;
    if (inst->next)
        return inst->next;
    if (inst->op == SpvOpPhi)
        return inst->block->body.first;
    return inst->block->index + 1 < blocks->count ? first_inst(blocks->items[inst->block->index + 1]) : NULL;
}

static Visit begin_visit(Linter *linter, Function *function, Inst *call)
{
    Routine *routine = linter->facts[function->def.id] = NEW(linter->arena, Routine);
    *routine = (Routine){.function = function, .first_call = call};
    for_each_in_list(parameter, function->parameters)
        vec_push(linter->arena, routine->parameters, parameter);
    cfg_analyze(function);
    return (Visit){routine, function->blocks.count ? first_inst(entry_block(function)) : NULL};
}

static void survey_from(Linter *linter, Function *root)
{
    if (routine_of(linter, root))
        return;
    VEC(Visit) stack = {0};
    Visit visit = begin_visit(linter, root, NULL);
    for (;;) {
        Inst *inst = visit.next;
        for (; inst && (inst->op != SpvOpFunctionCall || callee_of(linter, inst)); inst = next_inst(inst))
            survey_inst(linter, visit.routine, inst);
        if (inst) {
            vec_push(linter->arena, stack, (Visit){visit.routine, inst});
            visit = begin_visit(linter, as_function(arg(inst, 0)), inst);
            continue;
        }
        visit.routine->is_surveyed = visit.routine->function->blocks.count > 0;
        if (!stack.count)
            return;
        visit = vec_pop(stack);
    }
}

static bool has_workgroups(uint32_t model)
{
    return model == SpvExecutionModelGLCompute || model == SpvExecutionModelTaskEXT ||
           model == SpvExecutionModelMeshEXT || model == SpvExecutionModelTaskNV || model == SpvExecutionModelMeshNV;
}

/* The WorkgroupSize constant overrides the execution modes. */
static void survey_workgroup_size(Linter *linter)
{
    const Module *module = linter->module;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t *size = &linter->workgroup_size[axis];
        uint32_t seen = 0;
        for_each(Inst, mode, module->execution_modes) {
            uint32_t fixed = literal(mode, 1) == SpvExecutionModeLocalSize ? literal(mode, 2 + axis) : 0;
            if (literal(mode, 1) == SpvExecutionModeLocalSizeId)
                constant_index(arg(mode, 2 + axis), &fixed);
            else if (!fixed)
                continue;
            *size = seen++ && fixed != *size ? 0 : fixed;
        }
    }
    for_each_in_list(global, module->globals) {
        const Inst *built_in = find_decoration(global, SpvDecorationBuiltIn);
        if (!built_in || decoration_value(built_in) != SpvBuiltInWorkgroupSize)
            continue;
        for (uint32_t axis = 0; axis < 3; axis++) {
            bool is_composite = global->op == SpvOpConstantComposite || global->op == SpvOpSpecConstantComposite;
            if (!is_composite || axis >= global->count ||
                !constant_index(arg(global, axis), &linter->workgroup_size[axis]))
                linter->workgroup_size[axis] = 0;
        }
    }
}

void survey_module(Linter *linter)
{
    Module *module = linter->module;
    linter->facts = NEW_ARRAY(linter->arena, void *, module->insts.count);
    linter->has_only_workgroup_stages = true;
    survey_workgroup_size(linter);
    for_each(Inst, entry, module->entry_points) {
        linter->has_fragment_stage |= literal(entry, 0) == SpvExecutionModelFragment;
        linter->has_only_workgroup_stages &= has_workgroups(literal(entry, 0));
        survey_from(linter, as_function(arg(entry, 1)));
    }
    for_each_function(function, module) {
        if (find_decoration(&function->def, SpvDecorationLinkageAttributes))
            survey_from(linter, function);
    }
}
