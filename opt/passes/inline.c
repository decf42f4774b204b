/* Replaces calls with copies of their callees.
 *
 * Callers come before their callees, and each copy is of the callee as it was read, so the work is linear in the result
 * and each copy's chain of calls is its call's plus one. The last call takes the callee's own body.
 *
 * What to inline is decided beforehand, from sizes alone: everything if the module then stays within `budget` times its
 * size, and otherwise only what costs next to nothing.
 *
 * Left as calls: recursion, DontInline functions, those whose returns cannot be merged, and in a continue construct,
 * callees that can end the invocation. With `legalize`, a function that Vulkan would not allow is inlined whatever its
 * hint and its size. */
#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/reports/remarks.h"
#include "opt/transforms/phis.h"
#include "opt/transforms/settle_types.h"
#include "opt/transforms/structure.h"

enum {
    SETTING_BUDGET,
    SETTING_OPAQUE_ONLY,
    SETTING_LEGALIZE,
    /* The instructions that a function has beyond its body: OpFunction, a label, a return and OpFunctionEnd. */
    FUNCTION_OVERHEAD = 4,
    /* Front ends pass an argument in a variable. That, its store and its load go once the call is inlined. */
    POINTER_ARGUMENT_OVERHEAD = 3,
    /* A module has about four million ids. */
    MOST_FORCED_GROWTH = 1 << 22,
};

/* Sizes saturate here, far above any budget. */
#define HUGE_SIZE ((uint64_t)1 << 30)

typedef struct Callee {
    Function *function;
    Insts calls;          /* those that it makes */
    uint64_t size;        /* with the chosen callees inlined */
    const char *obstacle; /* why it is not chosen, for remarks */
    uint32_t own_size;
    uint32_t callers;
    uint32_t search_depth; /* while it is on the search's stack */
    uint32_t next_call;
    uint32_t lowest_reached;
    bool is_visited;
    bool is_recursive;
    bool is_chosen;
    bool is_prepared;
    bool can_end_invocation;
    bool gets_other_types; /* than its parameters have, now or once its callers are inlined */
    bool is_illegal;
} Callee;

typedef VEC(Callee *) Callees;

typedef struct PendingCall {
    Inst *call;
    bool in_continue;
} PendingCall;

typedef struct Inliner {
    Pass *pass;
    IdMap callees;
    Callees order; /* callees before their callers */
    Cloner cloner;
    VEC(PendingCall) pending;
    bool has_unsettled_types;
} Inliner;

static Callee *callee_of(const Inliner *inliner, const Inst *call)
{
    return map_get(&inliner->callees, arg(call, 0));
}

static Callee *survey(Inliner *inliner, Function *function)
{
    Callee *callee = NEW(inliner->pass->scratch, Callee);
    callee->function = function;
    for_each_block(block, function) {
        callee->own_size += 1 + (block->merge_inst != NULL);
        for_each_phi(phi, block)
            callee->own_size++;
        for_each_inst(inst, block) {
            callee->own_size++;
            if (inst->op == SpvOpFunctionCall)
                vec_push(inliner->pass->scratch, callee->calls, inst);
        }
        callee->can_end_invocation |= !block->succs.count && !is_return(terminator(block));
    }
    return callee;
}

/* A depth-first search, in which a function is recursive if it reaches itself or something above it on the stack. */
static void order_from(Inliner *inliner, Callee *root)
{
    Arena *scratch = inliner->pass->scratch;
    Callees stack = {0};
    for (Callee *next = root; next || stack.count;) {
        if (next) {
            vec_push(scratch, stack, next);
            next->is_visited = true;
            next->search_depth = stack.count;
            next->lowest_reached = UINT32_MAX;
        }
        Callee *top = vec_last(stack);
        if (top->next_call < top->calls.count) {
            next = callee_of(inliner, top->calls.items[top->next_call++]);
            next->callers++;
            if (next->search_depth && next->search_depth < top->lowest_reached)
                top->lowest_reached = next->search_depth;
            next = next->is_visited ? NULL : next;
            continue;
        }
        next = NULL;
        top->is_recursive = top->lowest_reached <= top->search_depth;
        top->search_depth = 0;
        vec_push(scratch, inliner->order, vec_pop(stack));
        if (stack.count && top->lowest_reached < vec_last(stack)->lowest_reached)
            vec_last(stack)->lowest_reached = top->lowest_reached;
    }
}

static bool is_pinned(const Function *function)
{
    for_each_use(use, &function->def) {
        if (use->user->op != SpvOpFunctionCall)
            return true;
    }
    return find_decoration(&function->def, SpvDecorationLinkageAttributes) != NULL;
}

static bool is_handle(const Inst *type)
{
    if (type->op == SpvOpTypePointer)
        type = arg(type, 1);
    return type->op != SpvOpTypeVoid && type_is_opaque(type);
}

static bool takes_handle(const Function *function)
{
    for_each_in_list(parameter, function->parameters) {
        if (is_handle(parameter->type))
            return true;
    }
    return false;
}

/* Whether some caller does more with the result than hand it to an image instruction. */
static bool result_is_kept(const Function *function)
{
    for_each_use(call, &function->def) {
        if (call->user->op != SpvOpFunctionCall)
            continue;
        for_each_use(use, call->user) {
            SpvOp op = use->user->op;
            if (op != SpvOpSampledImage && (op < SpvOpImageSampleImplicitLod || op > SpvOpImageQuerySamples))
                return true;
        }
    }
    return false;
}

/* Whether the pointer leads to a variable that must be promoted, or to an argument that must be traced. */
static bool needs_caller(const Module *module, const Inst *user, Inst *pointer)
{
    const Inst *root = pointer && pointer->type && pointer->type->op == SpvOpTypePointer ? pointer_root(pointer) : NULL;
    if (!root || (is_variable(root) && root->block))
        return false;
    bool is_local = storage_class(root) == SpvStorageClassFunction || storage_class(root) == SpvStorageClassPrivate;
    return is_local &&
           (holds_resource(module, pointee_type(root)) || (user->op >= SpvOpAtomicLoad && user->op <= SpvOpAtomicXor));
}

/* Whether Vulkan allows what the function does only once it is part of its callers. Its callees are already known. */
static bool is_illegal(const Inliner *inliner, const Callee *callee)
{
    const Module *module = inliner->pass->module;
    const Function *function = callee->function;
    bool found = callee->gets_other_types || holds_resource(module, function->def.type);
    for_each(Inst, call, callee->calls)
        found |= callee_of(inliner, call)->is_illegal;
    for_each_block(block, function) {
        for_each_inst(inst, block) {
            found |= address_operand(inst) || illegal_image_offset(inst);
            for (uint32_t i = 0; !found && i < inst->count; i++)
                found = needs_caller(module, inst, arg(inst, i));
        }
    }
    return found;
}

static bool passes_parameter_on(const Inst *call)
{
    for (uint32_t i = 1; i < call->count; i++) {
        if (is_pointer_type(arg(call, i)->type) && pointer_root(arg(call, i))->op == SpvOpFunctionParameter)
            return true;
    }
    return false;
}

static void find_illegal(Inliner *inliner)
{
    for (uint32_t i = inliner->order.count; i-- > 0;) {
        const Callee *caller = inliner->order.items[i];
        for_each(Inst, call, caller->calls)
            callee_of(inliner, call)->gets_other_types |=
                !arguments_fit(call) || (caller->gets_other_types && passes_parameter_on(call));
    }
    for_each(Callee, callee, inliner->order)
        callee->is_illegal = callee->callers && is_illegal(inliner, callee);
}

/* NULL if it can be inlined. */
static const char *find_obstacle(const Inliner *inliner, const Callee *callee)
{
    const Function *function = callee->function;
    if (!function->blocks.count)
        return "it is defined in another module";
    if (callee->is_recursive)
        return "it is recursive";
    if (callee->is_illegal)
        return NULL;
    if (literal(&function->def, 0) & SpvFunctionControlDontInlineMask)
        return "it is marked DontInline";
    for_each_in_list(parameter, function->parameters) {
        if (find_decoration(parameter, SpvDecorationVolatile))
            return "it has a Volatile parameter";
        /* The callee gets a copy of what such a pointer points at. */
        for (const Inst *decoration = parameter->decorations; decoration; decoration = decoration->next) {
            if (decoration_kind(decoration) == SpvDecorationFuncParamAttr &&
                decoration_value(decoration) == SpvFunctionParameterAttributeByVal)
                return "it has a ByVal parameter";
        }
    }
    if (inliner->pass->settings[SETTING_OPAQUE_ONLY]) {
        if (!takes_handle(function) && !is_handle(function->def.type))
            return "it passes no handle, and opaque-only is set";
        /* Legalization has no other way to a valid module, and counts on later passes to fold a phi of handles. A
         * returned handle that is used at once is valid as it stands, and is not worth that risk. */
        if (takes_handle(function) || result_is_kept(function))
            return NULL;
    }
    return can_merge_returns(callee->function) ? NULL : "its returns cannot be merged into one";
}

/* By how much the module grows if every call of `callee` is inlined. */
static int64_t growth(const Callee *callee)
{
    int64_t copy = (int64_t)callee->size - 2;
    int64_t removed =
        is_pinned(callee->function) ? 0 : copy + FUNCTION_OVERHEAD + arg(&callee->function->def, 1)->count - 1;
    int64_t call = 1;
    for_each_in_list(parameter, callee->function->parameters)
        call += is_pointer_type(parameter->type) && storage_class(parameter) == SpvStorageClassFunction
                    ? POINTER_ARGUMENT_OVERHEAD
                    : 0;
    return (copy - call) * callee->callers - removed;
}

/* Chooses from the leaves up for as long as the allowance lasts, and returns whether that was all that could be
 * inlined. */
static bool choose(Inliner *inliner, int64_t allowance)
{
    bool chose_all = true;
    for_each(Callee, callee, inliner->order) {
        callee->size = callee->own_size;
        for_each(Inst, call, callee->calls) {
            const Callee *inner = callee_of(inliner, call);
            if (inner->is_chosen && !inner->is_recursive && callee->size < HUGE_SIZE)
                callee->size += inner->size - 2;
        }
        callee->is_chosen = false;
        callee->obstacle = callee->callers ? find_obstacle(inliner, callee) : "nothing calls it";
        if (callee->obstacle)
            continue;
        int64_t cost = growth(callee);
        callee->is_chosen = cost <= allowance || cost <= 0 || (callee->is_illegal && cost < MOST_FORCED_GROWTH);
        callee->obstacle = callee->is_chosen ? NULL : "its copies would pass the growth budget";
        chose_all &= callee->is_chosen;
        allowance -= callee->is_chosen && cost > 0 ? cost : 0;
    }
    return chose_all;
}

static void plan(Inliner *inliner)
{
    Pass *pass = inliner->pass;
    int64_t size = 0;
    for_each_function(function, pass->module) {
        Callee *callee = survey(inliner, function);
        map_set(pass->scratch, &inliner->callees, &function->def, callee);
        size += callee->own_size;
    }
    for_each_function(function, pass->module) {
        Callee *callee = map_get(&inliner->callees, &function->def);
        if (!callee->is_visited)
            order_from(inliner, callee);
    }
    if (pass->settings[SETTING_LEGALIZE])
        find_illegal(inliner);
    int64_t extra_copies = pass->settings[SETTING_BUDGET] ? pass->settings[SETTING_BUDGET] - 1 : 0;
    if (!choose(inliner, extra_copies * size))
        choose(inliner, extra_copies ? size / 2 : 0);
}

static void leave_call(Pass *pass, const Inst *call, const char *reason)
{
    remark_missed(pass, call, "not-inlined", "%s not inlined: %s", remark_name(pass, arg(call, 0)), reason);
}

static void queue_calls(Inliner *inliner, const Block *block, bool in_continue)
{
    for_each_inst(inst, block) {
        if (inst->op != SpvOpFunctionCall)
            continue;
        if (!callee_of(inliner, inst)->is_chosen)
            leave_call(inliner->pass, inst, callee_of(inliner, inst)->obstacle);
        else
            vec_push(inliner->pass->scratch, inliner->pending, (PendingCall){inst, in_continue || block->in_continue});
    }
}

/* Returns the blocks that the copy is of, which the callee may no longer have. */
static Blocks copy_callee(Inliner *inliner, Inst *call, Function *callee)
{
    Blocks body = callee->blocks;
    Pass *pass = inliner->pass;
    Cloner *cloner = &inliner->cloner;
    Function *caller = call->block->function;
    cloner_begin(cloner, call);
    uint32_t index = 1;
    for_each_in_list(parameter, callee->parameters)
        cloner_substitute(cloner, parameter, edit_keep_non_uniform(pass, parameter, arg(call, index++), call));
    bool is_last = has_one_use(&callee->def) && !is_pinned(callee);
    if (!is_last) {
        edit_clone_variables(cloner, callee, caller);
        edit_clone_blocks(cloner, body, caller);
    }
    /* The copy may run many times in one call of its new function. This needs the copied variables, and the
     * initializers, which moving takes away. */
    for_each_variable(variable, callee) {
        Inst *initializer = initializer_of(variable);
        if (initializer)
            edit_insert(pass, call, SpvOpStore, NULL, ARGS(ID(cloner_value(cloner, variable)), ID(initializer)));
    }
    if (is_last)
        edit_move_body(cloner, callee, caller);
    return body;
}

static bool has_non_uniform_argument(const Inst *call)
{
    for (uint32_t i = 1; i < call->count; i++) {
        if (find_decoration(arg(call, i), SpvDecorationNonUniform))
            return true;
    }
    return false;
}

/* Vulkan wants the decoration on the very pointer that is accessed, and the callee could not know that it would be. */
static void spread_non_uniform(Pass *pass, const Block *block)
{
    for_each_inst(inst, block) {
        if (is_access_chain(inst))
            edit_inherit_decoration(pass, inst, arg(inst, 0), SpvDecorationNonUniform);
    }
}

/* Puts the copy of `body` in front of the call, and returns the value that it gives, if any. */
static Inst *enter_copy(Inliner *inliner, Inst *call, Blocks body)
{
    Pass *pass = inliner->pass;
    Block *head = call->block;
    Block *first = cloner_block(&inliner->cloner, body.items[0]);
    Inst *result = NULL;
    /* Most callees are one block, which would only be merged with its neighbours again. */
    if (body.count == 1 && is_return(terminator(first)) && !is_loop_header(head)) {
        result = terminator(first)->count ? arg(terminator(first), 0) : NULL;
        edit_splice_block(pass, first, call);
        return result;
    }
    Block *tail = edit_split_block(pass, call);
    edit_redirect(pass, head, 0, first);
    for_each(Block, original, body) {
        Block *block = cloner_block(&inliner->cloner, original);
        const Inst *last = terminator(block);
        if (!is_return(last))
            continue;
        result = last->count ? arg(last, 0) : NULL;
        edit_terminate(pass, block, NULL, SpvOpBranch, NO_ARGS);
        edit_connect(pass, block, tail);
    }
    return result;
}

static void inline_call(Inliner *inliner, PendingCall pending)
{
    Pass *pass = inliner->pass;
    Inst *call = pending.call;
    Callee *callee = callee_of(inliner, call);
    Function *function = callee->function;
    if (pending.in_continue && callee->can_end_invocation) {
        if (callee->is_illegal)
            pass_refuse(pass, call,
                        "this function must be inlined, but it can discard, which Vulkan does not allow in the "
                        "last clause of a loop: call it at the end of the loop's body");
        leave_call(pass, call, "it can discard, and the call is in a loop's continue construct");
        return;
    }
    if (!pass_step(pass))
        return;
    inliner->has_unsettled_types |= !arguments_fit(call);
    remark_done(pass, call, "inlined", "%s inlined", remark_name(pass, &function->def));
    if (!callee->is_prepared)
        merge_returns(pass, function);
    callee->is_prepared = true;

    Blocks body = copy_callee(inliner, call, function);
    bool is_non_uniform = has_non_uniform_argument(call);
    for_each(Block, original, body) {
        const Block *block = cloner_block(&inliner->cloner, original);
        if (is_non_uniform)
            spread_non_uniform(pass, block);
        queue_calls(inliner, block, pending.in_continue);
    }
    Inst *result = enter_copy(inliner, call, body);
    if (!gives_value(call))
        edit_erase_notes_on(pass, call);
    if (result)
        edit_replace(pass, call, edit_keep_non_uniform(pass, call, result, call));
    else if (call->uses)
        edit_replace(pass, call, constant_undef(pass->module, call->type));
    else
        edit_erase(pass, call);
}

static void inline_into(Inliner *inliner, Function *function)
{
    Pass *pass = inliner->pass;
    cfg_analyze(function);
    for_each_block(block, function)
        queue_calls(inliner, block, false);
    if (!inliner->pending.count)
        return;
    /* The last call goes first, so that each instruction moves to a new block at most once. */
    while (inliner->pending.count)
        inline_call(inliner, vec_pop(inliner->pending));
    edit_prune(pass, function);
    merge_block_chains(pass, function);
    if (inliner->has_unsettled_types)
        settle_types(pass, function);
    localize_image_handles(pass, function);
}

/* Such functions would otherwise get their callees inlined for nothing. Specialization leaves many. */
static void erase_uncalled(Pass *pass)
{
    Insts suspects = {0};
    for_each_defined_function(function, pass->module)
        vec_push(pass->scratch, suspects, &function->def);
    while (suspects.count) {
        Function *function = as_function(vec_pop(suspects));
        if (function->def.uses || is_erased(&function->def) || is_pinned(function) || !pass_step(pass))
            continue;
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                if (inst->op == SpvOpFunctionCall)
                    vec_push(pass->scratch, suspects, arg(inst, 0));
            }
        }
        edit_erase_function(pass, function);
    }
    edit_drop_erased_functions(pass);
}

static void run(Pass *pass)
{
    erase_uncalled(pass);
    Inliner inliner = {.pass = pass};
    cloner_init(&inliner.cloner, pass);
    plan(&inliner);
    for (uint32_t i = inliner.order.count; i-- > 0;) {
        const Callee *callee = inliner.order.items[i];
        Function *function = callee->function;
        if (callee->is_chosen && !function->def.uses && !is_pinned(function))
            edit_erase_function(pass, function);
        else if (function->blocks.count)
            inline_into(&inliner, function);
    }
    edit_drop_erased_functions(pass);
}

const PassInfo pass_inline = {
    .name = "inline",
    .summary = "Replace calls with copies of their callees, within a growth budget",
    .run = run,
    .settings = {[SETTING_BUDGET] = {"budget", 64},
                 [SETTING_OPAQUE_ONLY] = {"opaque-only", 0},
                 [SETTING_LEGALIZE] = {"legalize", 0}},
};
