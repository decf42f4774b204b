/* Splits inputs and outputs that are arrays or matrices into a variable for each scalar or vector, at the locations and
 * components that those had. Where a stage has an element for each vertex, each part keeps that outer array.
 *
 * Left whole: built-ins, anything that holds a struct, and an array that is indexed dynamically or passed by pointer.
 */
#include "opt/analysis/pointers.h"
#include "opt/analysis/stage_io.h"
#include "opt/edit/conversions.h"

#include <stdio.h>

enum {
    SETTING_ILLEGAL_ONLY,
    MOST_VERTICES = 1024, /* of a variable that is loaded or stored for all of them at once */
};

/* A pointer to the variable, or to all of one vertex's element of it. */
typedef struct Whole {
    Inst *pointer;
    Inst *vertex; /* NULL until an index has chosen one */
} Whole;

typedef struct Split {
    Pass *pass;
    StageVariable old;
    VEC(Whole) wholes;
    Insts parts;
} Split;

static Inst *leaf_type(Inst *type)
{
    while (type->op == SpvOpTypeArray || type->op == SpvOpTypeMatrix)
        type = arg(type, 0);
    return type;
}

static bool is_wanted(const StageVariable *old)
{
    const Inst *initializer = initializer_of(old->variable);
    Inst *leaf = leaf_type(old->type);
    const Inst *scalar = component_type(leaf);
    return leaf != old->type && (scalar->op == SpvOpTypeInt || scalar->op == SpvOpTypeFloat) &&
           find_decoration(old->variable, SpvDecorationLocation) && location_count(old->type) < MOST_LOCATIONS &&
           (!initializer || initializer->op == SpvOpConstantNull || (is_constant(initializer) && !old->is_arrayed));
}

static bool lacks_vertex(const Split *split, Whole whole)
{
    return split->old.is_arrayed && !whole.vertex;
}

/* The operand of an access chain from `whole` that chooses the part. */
static uint32_t part_operand(const Split *split, Whole whole)
{
    return lacks_vertex(split, whole) ? 2 : 1;
}

/* Finds the wholes, and returns whether each use of them can be rewritten. */
static bool survey(Split *split)
{
    Arena *scratch = split->pass->scratch;
    vec_push(scratch, split->wholes, (Whole){split->old.variable, NULL});
    for (uint32_t i = 0; i < split->wholes.count; i++) {
        Whole whole = split->wholes.items[i];
        uint32_t at = part_operand(split, whole);
        uint32_t count = part_count(pointee_type(whole.pointer));
        for_each_use(use, whole.pointer) {
            Inst *user = use->user;
            uint32_t index;
            if (derives_pointer(use) && user->count <= at)
                vec_push(scratch, split->wholes, (Whole){user, user->count == 2 ? arg(user, 1) : whole.vertex});
            else if (derives_pointer(use)
                         ? !constant_index(arg(user, at), &index) || index >= part_count(split->old.type)
                         : user->op != SpvOpEntryPoint && !(is_plain_access(use) && count && count <= MOST_VERTICES))
                return false;
        }
    }
    return true;
}

static void advance_decoration(Pass *pass, Inst *part, uint32_t kind, uint32_t distance)
{
    const Inst *decoration = find_decoration(part, kind);
    if (decoration)
        edit_set_decoration(pass, part, kind, decoration_value(decoration) + distance);
}

/* In a transform feedback buffer, the parts follow each other without gaps. */
static uint32_t captured_bytes(Inst *type)
{
    Inst *leaf = leaf_type(type);
    return location_count(type) / location_count(leaf) * component_count(leaf) * scalar_width(component_type(leaf)) / 8;
}

static void make_parts(Split *split)
{
    Pass *pass = split->pass;
    const StageVariable *old = &split->old;
    const Inst *initializer = initializer_of(old->variable);
    Inst *element = arg(old->type, 0);
    Inst *type = old->is_arrayed ? edit_array_like(pass, pointee_type(old->variable), element) : element;
    for (uint32_t i = 0; i < part_count(old->type); i++) {
        char suffix[sizeof "[][4294967295]"];
        (void)snprintf(suffix, sizeof suffix, "%s[%u]", old->is_arrayed ? "[]" : "", i);
        Inst *part = edit_derive_variable(pass, old->variable, type, suffix);
        advance_decoration(pass, part, SpvDecorationLocation, i * location_count(element));
        advance_decoration(pass, part, SpvDecorationOffset, i * captured_bytes(element));
        if (initializer)
            edit_set_initializer(pass, part,
                                 old->is_arrayed ? constant_zero(pass->module, type)
                                                 : constant_part(pass->module, initializer, i));
        vec_push(pass->scratch, split->parts, part);
    }
}

static Inst *pointer_to_part(const Split *split, Whole whole, uint32_t index, Inst *position)
{
    Inst *part = split->parts.items[index];
    if (!whole.vertex)
        return part;
    Inst *type = type_pointer(split->pass->module, storage_class(part), arg(split->old.type, 0));
    return edit_insert(split->pass, position, SpvOpAccessChain, type, ARGS(ID(part), ID(whole.vertex)));
}

static void split_chain(const Split *split, Whole whole, Inst *chain)
{
    Pass *pass = split->pass;
    uint32_t at = part_operand(split, whole);
    uint32_t index = 0;
    constant_index(arg(chain, at), &index);
    ArgVec args = {0};
    vec_push(pass->scratch, args, ID(split->parts.items[index]));
    if (split->old.is_arrayed)
        vec_push(pass->scratch, args, ID(whole.vertex ? whole.vertex : arg(chain, 1)));
    args_append(pass->scratch, &args, chain, at + 1, chain->count);
    if (args.count == 1)
        edit_replace(pass, chain, split->parts.items[index]);
    else
        edit_rewrite(pass, chain, chain->op, ARGS_OF(args));
}

static Inst *load_vertex(const Split *split, Whole whole, Inst *position)
{
    Pass *pass = split->pass;
    ArgVec values = {0};
    for (uint32_t i = 0; i < split->parts.count; i++) {
        Inst *pointer = pointer_to_part(split, whole, i, position);
        Inst *value = edit_insert(pass, position, SpvOpLoad, pointee_type(pointer), ARGS(ID(pointer)));
        edit_inherit_decoration(pass, value, position, SpvDecorationRelaxedPrecision);
        vec_push(pass->scratch, values, ID(value));
    }
    return edit_insert(pass, position, SpvOpCompositeConstruct, split->old.type, ARGS_OF(values));
}

static void split_load(const Split *split, Whole whole, Inst *load)
{
    Pass *pass = split->pass;
    if (!lacks_vertex(split, whole)) {
        Inst *value = load_vertex(split, whole, load);
        edit_decorate_like(pass, value, load);
        edit_replace(pass, load, value);
        return;
    }
    ArgVec vertices = {0};
    for (uint32_t i = 0; i < part_count(load->type); i++) {
        whole.vertex = constant_uint(pass->module, i);
        vec_push(pass->scratch, vertices, ID(load_vertex(split, whole, load)));
    }
    edit_rewrite(pass, load, SpvOpCompositeConstruct, ARGS_OF(vertices));
}

static Inst *extract(Pass *pass, Inst *position, Inst *value, uint32_t index)
{
    return edit_insert(pass, position, SpvOpCompositeExtract, arg(value->type, 0), ARGS(ID(value), LITERAL(index)));
}

static void store_vertex(const Split *split, Whole whole, Inst *value, Inst *position)
{
    for (uint32_t i = 0; i < split->parts.count; i++) {
        Inst *part = extract(split->pass, position, value, i);
        Inst *pointer = pointer_to_part(split, whole, i, position);
        edit_insert(split->pass, position, SpvOpStore, NULL, ARGS(ID(pointer), ID(part)));
    }
}

static void split_store(const Split *split, Whole whole, Inst *store)
{
    Pass *pass = split->pass;
    Inst *value = arg(store, 1);
    if (!lacks_vertex(split, whole)) {
        store_vertex(split, whole, value, store);
    } else {
        for (uint32_t i = 0; i < part_count(value->type); i++) {
            whole.vertex = constant_uint(pass->module, i);
            store_vertex(split, whole, extract(pass, store, value, i), store);
        }
    }
    edit_erase(pass, store);
}

static void split_variable(Split *split)
{
    Pass *pass = split->pass;
    make_parts(split);
    edit_replace_in_interfaces(pass, split->old.variable, split->parts);
    /* Each whole comes after the one that it is derived from, and is gone by the time of that one's turn. */
    while (split->wholes.count) {
        Whole whole = vec_pop(split->wholes);
        /* The index may have been a load of this very variable. */
        whole.vertex = whole.vertex ? current_value(whole.vertex) : NULL;
        for_each_use(use, whole.pointer) {
            if (use->user->op == SpvOpLoad)
                split_load(split, whole, use->user);
            else if (use->user->op == SpvOpStore)
                split_store(split, whole, use->user);
            else
                split_chain(split, whole, use->user);
        }
        if (is_variable(whole.pointer))
            edit_erase_variable(pass, whole.pointer);
        else
            edit_erase(pass, whole.pointer);
    }
}

/* DXC packs signatures by giving each variable a Component, which Vulkan allows on no matrix. */
static bool is_packed_matrix(const Inst *variable)
{
    const Inst *type = pointee_type(variable);
    while (type->op == SpvOpTypeArray)
        type = arg(type, 0);
    return type->op == SpvOpTypeMatrix && find_decoration(variable, SpvDecorationComponent);
}

static void run(Pass *pass)
{
    Insts pending = {0};
    for_each_global(global, pass->module)
        vec_push(pass->scratch, pending, global);
    for (uint32_t i = 0; i < pending.count; i++) {
        Split split = {.pass = pass};
        bool is_stage_variable = describe_stage_variable(pending.items[i], SpvStorageClassInput, &split.old) ||
                                 describe_stage_variable(pending.items[i], SpvStorageClassOutput, &split.old);
        if (!is_stage_variable || !is_wanted(&split.old) ||
            (pass->settings[SETTING_ILLEGAL_ONLY] && !is_packed_matrix(pending.items[i])) || !survey(&split) ||
            !pass_step(pass))
            continue;
        split_variable(&split);
        for_each(Inst, part, split.parts)
            vec_push(pass->scratch, pending, part);
    }
}

const PassInfo pass_split_interface_variables = {
    .name = "split-interface-variables",
    .summary = "Split inputs and outputs that are arrays or matrices into scalars and vectors",
    .run = run,
    .settings = {[SETTING_ILLEGAL_ONLY] = {"illegal-only", 0}},
    .is_essential = true,
};
