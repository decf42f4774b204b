/* Definitions, uses and the module as a whole. */
#include "spirv/invariants/invariants.h"

#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"

typedef struct Checker {
    Module *module;
    bool *defined; /* by id: whether the walk, which is in dominance order, has passed it */
} Checker;

static bool may_name_anything(const Inst *inst)
{
    /* Opcodes that the traits table lacks may take types, functions or strings as operands. */
    return inst->op == SpvOpExtInst || (opcode_traits(inst->op) & TRAITS_MAY_DO_ANYTHING) == TRAITS_MAY_DO_ANYTHING ||
           inst->op == SpvOpSizeOf || inst->op > SpvOpPtrDiff;
}

static void check_operand(const Checker *checker, const Inst *inst, const Operand *operand)
{
    const Module *module = checker->module;
    const Inst *def = operand->def;
    if (is_erased(def))
        ir_reject(module, inst, "undefined-id", "it uses an erased %s", opcode_name(def->op));
    /* Memory operands may name declarations that have no type, such as alias scopes. */
    bool is_value = def->op != SpvOpFunction &&
                    (def->type || (opcode_traits(def->op) & TRAIT_CONSTANT && operand_index(operand) > 1));
    if (def->op == SpvOpLabel || def->op == SpvOpDecorationGroup || (!is_value && !may_name_anything(inst)))
        ir_reject(module, inst, "bad-operand", "it uses the %s at word %u as a value", opcode_name(def->op),
                  def->word_offset);
    if (def->flags & INST_GLOBAL)
        return;
    if (!def->block || def->block->function != inst->block->function)
        ir_reject(module, inst, "use-before-definition", "it uses the %s at word %u, which is in another function",
                  opcode_name(def->op), def->word_offset);
    bool is_phi = inst->op == SpvOpPhi;
    const Block *where = is_phi ? predecessor(inst->block, operand_index(operand)) : inst->block;
    if (where->reachable && (!dominates(def->block, where) || (!is_phi && !checker->defined[def->id])))
        ir_reject(module, inst, "use-before-definition", "it uses the %s at word %u, which does not dominate it",
                  opcode_name(def->op), def->word_offset);
}

/* spirv-val accepts a function with fewer parameters than its type, so that is no reason to reject it. It matters only
 * where an argument has nowhere to go. */
static void check_arguments_arrive(const Module *module, const Inst *call)
{
    uint32_t parameters = 0;
    for_each_in_list(parameter, as_function(arg(call, 0))->parameters)
        parameters++;
    if (parameters != call->count - 1)
        job_fail(module->job, FAILURE_UNSUPPORTED, "unsupported-instruction", call->word_offset,
                 "a function that is called has fewer parameters than its type");
}

static void check_list(const Checker *checker, InstList list)
{
    for_each_in_list(inst, list) {
        for_each_operand(operand, inst) {
            if (operand->def)
                check_operand(checker, inst, operand);
        }
        check_operand_types(checker->module, inst);
        if (inst->op == SpvOpFunctionCall)
            check_arguments_arrive(checker->module, inst);
        checker->defined[inst->id] = true;
    }
}

static void check_signature(const Checker *checker, const Function *function)
{
    const Inst *type = arg(&function->def, 1);
    if (type->op != SpvOpTypeFunction || arg(type, 0) != function->def.type)
        ir_reject(checker->module, &function->def, "type-mismatch",
                  "its function type does not return its result type");
    uint32_t count = 1;
    for_each_in_list(parameter, function->parameters) {
        if (count == type->count || parameter->type != arg(type, count++))
            ir_reject(checker->module, parameter, "type-mismatch", "it does not match the function's type");
        checker->defined[parameter->id] = true;
    }
}

static void check_globals_only(const Module *module, const Inst *inst)
{
    for_each_operand(operand, inst) {
        const Inst *def = operand->def;
        if (def && (is_erased(def) || !(def->flags & INST_GLOBAL) || def->op == SpvOpDecorationGroup))
            ir_reject(module, inst, "bad-operand", "it uses a %s, which is not a global", opcode_name(def->op));
    }
}

static void check_entry_points(const Module *module)
{
    if (!module->entry_points.count && !ir_has_capability(module, SpvCapabilityLinkage))
        job_fail(module->job, FAILURE_INVALID, "no-entry-point", NO_WORD_OFFSET,
                 "the module has no OpEntryPoint, and does not declare the Linkage capability");
    for_each(Inst, entry, module->entry_points) {
        check_globals_only(module, entry);
        if (arg(entry, 1)->op != SpvOpFunction)
            ir_reject(module, entry, "bad-operand", "it does not name a function");
        for (uint32_t i = 2; i < entry->count; i++) {
            if (arg(entry, i) && !is_variable(arg(entry, i)))
                ir_reject(module, entry, "bad-operand", "its interface holds something that is not a variable");
        }
    }
    for_each(Inst, mode, module->execution_modes) {
        check_globals_only(module, mode);
        if (arg(mode, 0)->op != SpvOpFunction)
            ir_reject(module, mode, "bad-operand", "it does not name a function");
    }
}

void check_invariants(Module *module)
{
    ArenaMark mark = arena_mark(module->scratch);
    Checker checker = {module, NEW_ARRAY(module->scratch, bool, module->insts.count)};
    check_entry_points(module);
    for_each(Inst, trailer, module->trailers)
        check_globals_only(module, trailer);
    for_each_function(function, module)
        check_signature(&checker, function);
    for_each_function(function, module) {
        check_structure(function);
        check_list(&checker, function->variables);
        for_each_block(block, function) {
            check_list(&checker, block->phis);
            check_list(&checker, block->body);
        }
    }
    arena_rewind(module->scratch, mark);
}

static void check_links(const Module *module, const Block *block, InstList list)
{
    for_each_in_list(inst, list) {
        if (is_erased(inst) || inst->block != block)
            ir_reject(module, inst, "broken-ir", "it is in the list of a block that it does not belong to");
        for_each_operand(operand, inst) {
            const Inst *def = operand->def;
            if (def && !(def->flags & INST_SHARED) && (!operand->use_link || *operand->use_link != operand))
                ir_reject(module, inst, "broken-ir", "it is missing from the uses of its operand");
            if (def && def->op == SpvOpSampledImage && (def->block != block || inst->op == SpvOpPhi))
                ir_reject(module, inst, "bad-operand", "it uses an OpSampledImage of another block");
        }
        for_each_use(use, inst) {
            if (is_erased(use->user) || use->def != inst)
                ir_reject(module, inst, "broken-ir", "it lists a use that is gone");
        }
    }
}

static void check_edges(const Module *module, const Block *block)
{
    if (!block->reachable)
        ir_reject(module, &block->label, "broken-ir", "the block is unreachable");
    for_each_succ(succ, block) {
        const Block *to = succ->block;
        if (is_erased(&to->label) || succ->slot >= to->preds.count || predecessor(to, succ->slot) != block)
            ir_reject(module, terminator(block), "broken-ir", "its target does not know the edge");
    }
    if ((block->merge && (is_erased(&block->merge->label) || block->merge->merge_of != block)) ||
        (block->merge_of && block->merge_of->merge != block))
        ir_reject(module, &block->label, "broken-ir", "a header and its merge block disagree");
}

void check_invariants_after_pass(Module *module)
{
    check_invariants(module);
    for_each_global(global, module) {
        check_globals_only(module, global);
        check_declaration(module, global);
    }
    for_each_function(function, module) {
        if (function->blocks.count)
            check_links(module, entry_block(function), function->variables);
        for_each_block(block, function) {
            check_edges(module, block);
            check_links(module, block, block->phis);
            check_links(module, block, block->body);
        }
    }
}
