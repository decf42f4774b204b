/* Splits local structs and arrays into one variable for each member or element, and those again, so that ssa-rewrite
 * can promote them. A part that nothing reads gets no variable.
 *
 * Left whole: a variable whose address escapes, an array that is indexed dynamically, and a large one that is mostly
 * moved as a whole, unless it holds a resource, which no variable may. Vectors and matrices are ssa-rewrite's. */
#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/transforms/pointer_rewrites.h"

enum {
    SETTING_LIMIT,
    /* Above the limit, a variable is split only if that adds at most this many accesses for each one that it has. */
    MOST_GROWTH = 4,
    /* Left whole, a struct that is assigned in parts, in several blocks, needs phis of all of it, which hide its
     * members from other passes and which a driver copies. So it may be this many times as large. */
    UPDATED_STRUCT_FACTOR = 8,
    MOST_RESOURCES = 4096,
    DEEPEST_TYPE = 64,
};

typedef struct Splitter {
    Pass *pass;
    Insts pending;
    Uses uses;
    ArgVec args;
} Splitter;

static bool has_only_extracts(const Inst *load)
{
    for_each_use(use, load) {
        if (use->user->op != SpvOpCompositeExtract)
            return false;
    }
    return true;
}

/* Such a use touches only what its pointer points at. */
static bool stays_inside(const Operand *use)
{
    return derives_pointer(use) || is_plain_access(use) || is_lifetime_marker(use->user) ||
           is_extended(use->user, SET_GLSL);
}

/* The variables that splitting all the way down would make. Counting stops soon after `enough`. */
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_TYPE bounds it
static uint64_t count_pieces(const Inst *type, uint64_t enough, uint32_t depth)
{
    uint32_t parts = part_count(type);
    if (!is_aggregate_type(type) || !parts)
        return 1;
    if (depth == DEEPEST_TYPE)
        return enough + 1;
    if (type->op == SpvOpTypeArray)
        return parts > enough ? enough + 1 : parts * count_pieces(arg(type, 0), enough / parts, depth + 1);
    uint64_t pieces = 0;
    for (uint32_t i = 0; i < type->count && pieces <= enough; i++)
        pieces += count_pieces(arg(type, i), enough - pieces, depth + 1);
    return pieces;
}

static bool is_updated_across_blocks(const Splitter *splitter, const Inst *variable)
{
    const Block *first = NULL;
    bool stores_part = false;
    bool spans_blocks = false;
    for_each(Operand, use, splitter->uses) {
        if (use->user->op != SpvOpStore)
            continue;
        first = first ? first : use->user->block;
        spans_blocks |= use->user->block != first;
        stores_part |= use->def != variable;
    }
    return stores_part && spans_blocks;
}

static bool can_split(Splitter *splitter, Inst *variable)
{
    const Inst *type = variable->op == SpvOpVariable ? pointee_type(variable) : NULL;
    uint32_t count = type && is_aggregate_type(type) ? part_count(type) : 0;
    if (!count || (variable->count > 1 && !(arg(variable, 1)->flags & INST_PLAIN) &&
                   arg(variable, 1)->op != SpvOpSpecConstantComposite))
        return false;
    splitter->uses.count = 0;
    collect_pointer_uses(splitter->pass->scratch, variable, &splitter->uses);
    uint64_t whole_accesses = 1;
    for_each(Operand, use, splitter->uses) {
        const Inst *user = use->user;
        uint32_t index;
        if (!stays_inside(use))
            return false;
        if (use->def != variable || is_lifetime_marker(user))
            continue;
        if (is_plain_access(use))
            whole_accesses += user->op == SpvOpStore || !has_only_extracts(user);
        else if (!is_access_chain(user) || user->count < 2 || !constant_index(arg(user, 1), &index) || index >= count)
            return false;
    }
    if (count <= MOST_RESOURCES && holds_resource(splitter->pass->module, type))
        return true;
    uint64_t allowed = (uint64_t)MOST_GROWTH * splitter->uses.count / whole_accesses;
    if (allowed < splitter->pass->settings[SETTING_LIMIT])
        allowed = splitter->pass->settings[SETTING_LIMIT];
    if (count > allowed)
        return false;
    if (whole_accesses == 1 || count_pieces(type, allowed, 0) <= allowed)
        return true;
    allowed *= UPDATED_STRUCT_FACTOR;
    return type->op == SpvOpTypeStruct && is_updated_across_blocks(splitter, variable) &&
           count_pieces(type, allowed, 0) <= allowed;
}

static bool holds_buffer_address(const Inst *type)
{
    while (type->op == SpvOpTypeArray)
        type = arg(type, 0);
    return is_pointer_type(type) && literal(type, 0) == SpvStorageClassPhysicalStorageBuffer;
}

static Inst *make_part(Splitter *splitter, Inst *variable, uint32_t index)
{
    Pass *pass = splitter->pass;
    Module *module = pass->module;
    Inst *whole_type = pointee_type(variable);
    Inst *type = part_type(whole_type, index);
    Inst *initializer = variable->count > 1 ? arg(variable, 1) : NULL;
    if (initializer)
        initializer =
            initializer->flags & INST_PLAIN ? constant_part(module, initializer, index) : arg(initializer, index);
    if (initializer && initializer->op == SpvOpUndef)
        initializer = NULL;
    Inst *part = edit_add_variable(pass, variable->block->function, type_pointer(module, SpvStorageClassFunction, type),
                                   initializer);
    edit_decorate_like(pass, part, variable);
    bool is_relaxed =
        whole_type->op == SpvOpTypeStruct && find_member_decoration(whole_type, index, SpvDecorationRelaxedPrecision);
    if (is_relaxed && !find_decoration(part, SpvDecorationRelaxedPrecision))
        edit_add_decoration(pass, part, ARGS(LITERAL(SpvDecorationRelaxedPrecision)));
    /* A variable that holds a buffer address must say whether that may alias. */
    if (holds_buffer_address(type) && !find_decoration(part, SpvDecorationRestrictPointer) &&
        !find_decoration(part, SpvDecorationAliasedPointer))
        edit_add_decoration(pass, part, ARGS(LITERAL(SpvDecorationAliasedPointer)));
    edit_assign_part(pass, variable, index, part);
    vec_push(pass->scratch, splitter->pending, part);
    return part;
}

static Inst **make_parts(Splitter *splitter, Inst *variable)
{
    uint32_t count = part_count(pointee_type(variable));
    bool *needed = NEW_ARRAY(splitter->pass->scratch, bool, count);
    bool needs_all = false;
    for_each_use(use, variable) {
        const Inst *user = use->user;
        uint32_t index;
        if (is_access_chain(user) && constant_index(arg(user, 1), &index))
            needed[index] = true;
        if (user->op != SpvOpLoad)
            continue;
        for_each_use(value_use, user) {
            if (value_use->user->op == SpvOpCompositeExtract)
                needed[literal(value_use->user, 1)] = true;
            else
                needs_all = true;
        }
    }
    Inst **parts = NEW_ARRAY(splitter->pass->scratch, Inst *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (needs_all || needed[i])
            parts[i] = make_part(splitter, variable, i);
    }
    return parts;
}

static Inst *load_part(Pass *pass, Inst *load, Inst *part)
{
    Inst *value = edit_insert(pass, load, SpvOpLoad, pointee_type(part), ARGS(ID(part)));
    edit_decorate_like(pass, value, load);
    return value;
}

/* `loaded` has room for each part, and is all NULL before and after. */
static void split_load(Splitter *splitter, Inst *load, Inst *const *parts, Inst **loaded)
{
    Pass *pass = splitter->pass;
    Words touched = {0};
    for_each_use(use, load) {
        if (use->user->op != SpvOpCompositeExtract)
            continue;
        uint32_t index = literal(use->user, 1);
        if (!loaded[index]) {
            loaded[index] = load_part(pass, load, parts[index]);
            vec_push(pass->scratch, touched, index);
        }
        edit_drop_first_index(pass, use->user, loaded[index]);
    }
    if (load->uses) {
        splitter->args.count = 0;
        for (uint32_t i = 0; i < part_count(load->type); i++)
            vec_push(pass->scratch, splitter->args, ID(loaded[i] ? loaded[i] : load_part(pass, load, parts[i])));
        edit_rewrite(pass, load, SpvOpCompositeConstruct, ARGS_OF(splitter->args));
    } else {
        edit_erase(pass, load);
    }
    while (touched.count)
        loaded[vec_pop(touched)] = NULL;
}

static void split_store(Pass *pass, Inst *store, Inst *const *parts)
{
    Inst *value = arg(store, 1);
    for (uint32_t i = 0; i < part_count(value->type); i++) {
        if (!parts[i])
            continue;
        Inst *piece = value->op == SpvOpCompositeConstruct ? arg(value, i) : constant_part(pass->module, value, i);
        if (!piece)
            piece =
                edit_insert(pass, store, SpvOpCompositeExtract, pointee_type(parts[i]), ARGS(ID(value), LITERAL(i)));
        edit_insert(pass, store, SpvOpStore, NULL, ARGS(ID(parts[i]), ID(piece)));
    }
    edit_erase_split_store(pass, store, parts);
    if (value->op == SpvOpCompositeConstruct && !value->uses)
        edit_erase(pass, value);
}

static void split(Splitter *splitter, Inst *variable)
{
    Pass *pass = splitter->pass;
    Inst **parts = make_parts(splitter, variable);
    Inst **loaded = NEW_ARRAY(pass->scratch, Inst *, part_count(pointee_type(variable)));
    while (variable->uses) {
        Inst *user = variable->uses->user;
        uint32_t index = 0;
        if (user->op == SpvOpLoad)
            split_load(splitter, user, parts, loaded);
        else if (user->op == SpvOpStore)
            split_store(pass, user, parts);
        else if (is_access_chain(user) && constant_index(arg(user, 1), &index))
            edit_drop_first_index(pass, user, parts[index]);
        else
            edit_erase(pass, user);
    }
    edit_erase_variable(pass, variable);
}

static void run(Pass *pass)
{
    Splitter splitter = {.pass = pass};
    for_each_defined_function(function, pass->module) {
        splitter.pending.count = 0;
        for_each_variable(variable, function) {
            if (pointee_type(variable) && is_aggregate_type(pointee_type(variable)))
                vec_push(pass->scratch, splitter.pending, variable);
        }
        if (splitter.pending.count)
            expand_local_copies(pass, function);
        /* Each level looks at every access again, so their number is bounded. */
        for (uint32_t i = 0, level = 0; i < splitter.pending.count && level < DEEPEST_TYPE; level++) {
            for (uint32_t end = splitter.pending.count; i < end; i++) {
                if (can_split(&splitter, splitter.pending.items[i]) && pass_step(pass))
                    split(&splitter, splitter.pending.items[i]);
            }
        }
    }
}

const PassInfo pass_scalar_replacement = {
    .name = "scalar-replacement",
    .summary = "Split local structs and arrays into a variable for each part",
    .run = run,
    .settings = {[SETTING_LIMIT] = {"limit", 128}},
};
