/* Removes a local array, struct or matrix that is only a copy. If its one store brings it from memory that cannot
 * change, its loads read that memory. If it is a constant that is indexed dynamically, they read one Private table that
 * all such copies share. A copy that would stay in memory may also come from a writable buffer, if nothing can write
 * before its last load.
 *
 * Left alone: a variable that is written in parts or more than once, or whose address escapes, and a copy whose loads
 * would index descriptors or push constants less uniformly than the code did. */
#include "opt/analysis/alias.h"
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"
#include "opt/transforms/pointer_rewrites.h"

enum {
    DEEPEST_REBUILD = 16,
};

typedef struct Propagator {
    Pass *pass;
    Aliases aliases;
    IdMap tables;        /* by constant */
    IdNumbers positions; /* of loads and stores in block order, and 1 for a variable whose store was found */
    IdNumbers eras;      /* of loads, from 1: no buffer changes between two of one era */
    Uses uses;           /* of the variable at hand */
    Insts stores;
    const Block *loop;   /* the innermost one in which the value at hand was read by an index that must be uniform */
    uint32_t era;        /* in which it was read from a writable buffer, or 0 */
    bool is_non_uniform; /* the value at hand, or a pointer that it was read through, is decorated so */
    Inst *pointer;       /* through which it, or its last part, was read */
} Propagator;

/* NULL if the indexes do not fit the type. */
static Inst *type_at(const AccessPath *path)
{
    Inst *type = pointee_type(path->root);
    for (uint32_t i = 0; type && i < path->depth; i++) {
        uint32_t index = 0;
        if (type->op == SpvOpTypeStruct && !constant_index(path->indexes[i], &index))
            return NULL;
        type = part_type(type, index);
    }
    return type;
}

static bool extend(AccessPath *path, Inst *index)
{
    if (path->depth == LONGEST_PATH)
        return false;
    path->indexes[path->depth++] = index;
    return true;
}

static bool is_part_of(const AccessPath *part, const AccessPath *whole, uint32_t index)
{
    uint32_t last;
    if (part->root != whole->root || part->depth != whole->depth + 1 ||
        !constant_index(part->indexes[whole->depth], &last) || last != index)
        return false;
    for (uint32_t i = 0; i < whole->depth; i++) {
        uint32_t a;
        uint32_t b;
        if (part->indexes[i] != whole->indexes[i] &&
            !(constant_index(part->indexes[i], &a) && constant_index(whole->indexes[i], &b) && a == b))
            return false;
    }
    return true;
}

/* How many indexes into the variable Vulkan wants uniform: all into push constants, and those that choose a descriptor.
 */
static uint32_t uniform_levels(const Inst *variable)
{
    if (storage_class(variable) == SpvStorageClassPushConstant)
        return LONGEST_PATH;
    uint32_t levels = 0;
    const Inst *type = find_decoration(variable, SpvDecorationBinding) ? pointee_type(variable) : NULL;
    for (; type && (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray); type = arg(type, 0))
        levels++;
    return levels;
}

/* Whether an index from the `first` on must be uniform, and is known only at run time. */
static bool needs_uniform_index(const AccessPath *path, uint32_t first)
{
    uint32_t levels = uniform_levels(path->root);
    for (uint32_t i = first; i < levels && i < path->depth; i++) {
        if (!is_constant(path->indexes[i]))
            return true;
    }
    return false;
}

static bool find_source_of_load(Propagator *propagator, const Inst *load, AccessPath *source)
{
    *source = path_of(arg(load, 0));
    if (source->root->op != SpvOpVariable || load->count != 1 || is_pinned_access(load))
        return false;
    const Memory *memory = memory_of(&propagator->aliases, source->root);
    if (!memory->is_read_only) {
        uint32_t era = number_get(&propagator->eras, load);
        if (!memory->is_buffer || memory->is_coherent || !era || (propagator->era && propagator->era != era))
            return false;
        propagator->era = era;
    }
    propagator->is_non_uniform |= pointer_has_decoration(arg(load, 0), SpvDecorationNonUniform);
    const Block *loop = needs_uniform_index(source, 0) ? inner_loop(load->block) : NULL;
    if (loop && propagator->loop && loop != propagator->loop)
        return false;
    propagator->loop = loop ? loop : propagator->loop;
    propagator->pointer = arg(load, 0);
    return true;
}

// NOLINTBEGIN(misc-no-recursion): DEEPEST_REBUILD bounds it

static bool find_source(Propagator *propagator, const Inst *value, uint32_t depth, AccessPath *source);

static bool find_source_of_parts(Propagator *propagator, const Inst *construct, uint32_t depth, AccessPath *source)
{
    if (!construct->count || construct->count != part_count(construct->type) ||
        !find_source(propagator, arg(construct, 0), depth, source) || !source->depth)
        return false;
    AccessPath part = *source;
    source->depth--;
    for (uint32_t i = 0; i < construct->count; i++) {
        if ((i && !find_source(propagator, arg(construct, i), depth, &part)) || !is_part_of(&part, source, i))
            return false;
    }
    const Inst *type = type_at(source);
    return type && types_match_logically(type, construct->type);
}

/* Finds the memory that holds `value`, perhaps under another layout. */
static bool find_source(Propagator *propagator, const Inst *value, uint32_t depth, AccessPath *source)
{
    if (depth == DEEPEST_REBUILD)
        return false;
    propagator->is_non_uniform |= find_decoration(value, SpvDecorationNonUniform) != NULL;
    switch (value->op) {
    case SpvOpLoad:
        return find_source_of_load(propagator, value, source);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        return find_source(propagator, arg(value, 0), depth + 1, source);
    case SpvOpCompositeConstruct:
        return find_source_of_parts(propagator, value, depth + 1, source);
    case SpvOpCompositeExtract:
        if (!find_source(propagator, arg(value, 0), depth + 1, source))
            return false;
        for (uint32_t i = 1; i < value->count; i++) {
            if (!extend(source, constant_uint(propagator->pass->module, literal(value, i))))
                return false;
        }
        return true;
    default:
        return false;
    }
}

// NOLINTEND(misc-no-recursion)

/* Whether nothing but `store`, which may be NULL, writes the variable. Collects its uses. */
static bool is_only_read(Propagator *propagator, Inst *variable, const Inst *store)
{
    propagator->uses.count = 0;
    collect_pointer_uses(propagator->pass->scratch, variable, &propagator->uses);
    for_each(Operand, use, propagator->uses) {
        bool is_allowed = use->user->op == SpvOpLoad || use->user == store;
        if (!derives_pointer(use) && !(is_allowed && is_plain_access(use)))
            return false;
    }
    return true;
}

static bool is_indexed_dynamically(const Propagator *propagator)
{
    for_each(Operand, use, propagator->uses) {
        for (uint32_t i = 1; is_access_chain(use->user) && i < use->user->count; i++) {
            if (!is_constant(arg(use->user, i)))
                return true;
        }
    }
    return false;
}

/* Where in `source` a load of the variable finds its value. */
static bool locate(const Inst *load, const AccessPath *source, AccessPath *place)
{
    AccessPath inner = path_of(arg(load, 0));
    *place = *source;
    for (uint32_t i = 0; i < inner.depth; i++) {
        if (!extend(place, inner.indexes[i]))
            return false;
    }
    return inner.root->op == SpvOpVariable;
}

static bool can_redirect_loads(const Propagator *propagator, const AccessPath *source, const Inst *store)
{
    bool can_convert = propagator->pass->module->version >= SPIRV_VERSION(1, 4);
    for_each(Operand, use, propagator->uses) {
        const Inst *load = use->user;
        if (load->op != SpvOpLoad)
            continue;
        AccessPath place;
        const Inst *type = locate(load, source, &place) ? type_at(&place) : NULL;
        if (!type || (type != load->type && !(can_convert && types_match_logically(type, load->type))))
            return false;
        if (propagator->era && number_get(&propagator->eras, load) != propagator->era)
            return false;
        if (store && (!dominates(store->block, load->block) ||
                      number_get(&propagator->positions, load) < number_get(&propagator->positions, store)))
            return false;
    }
    return true;
}

static void keep_non_uniform(const Propagator *propagator, Inst *inst)
{
    if (propagator->is_non_uniform && !find_decoration(inst, SpvDecorationNonUniform))
        edit_add_decoration(propagator->pass, inst, ARGS(LITERAL(SpvDecorationNonUniform)));
}

/* Extends `base`, which leads some of the way to `place`. */
static Inst *add_chain(Pass *pass, Inst *position, Inst *base, const AccessPath *place)
{
    uint32_t first = path_of(base).depth;
    if (place->depth == first)
        return base;
    Arg args[1 + LONGEST_PATH] = {ID(base)};
    for (uint32_t i = first; i < place->depth; i++)
        args[1 + i - first] = ID(place->indexes[i]);
    Inst *type = type_pointer(pass->module, storage_class(base), type_at(place));
    return edit_insert(pass, position, SpvOpAccessChain, type, (Args){args, 1 + place->depth - first});
}

static void redirect_load(const Propagator *propagator, Inst *load, const AccessPath *source, Inst *base)
{
    Pass *pass = propagator->pass;
    AccessPath place;
    locate(load, source, &place);
    Inst *type = type_at(&place);
    Inst *pointer = add_chain(pass, load, base, &place);
    if (place.depth) {
        edit_inherit_decoration(pass, pointer, arg(load, 0), SpvDecorationNonUniform);
        keep_non_uniform(propagator, pointer);
    }
    bool converts = type != load->type;
    Inst *read = converts ? edit_insert(pass, load, SpvOpLoad, type, ARGS(ID(pointer)))
                          : edit_rewrite(pass, load, SpvOpLoad, ARGS(ID(pointer)));
    keep_non_uniform(propagator, read);
    if (converts)
        edit_rewrite(pass, load, SpvOpCopyLogical, ARGS(ID(read)));
}

/* The loads go through one pointer to the whole, by which a debugger can show the copy. But a NonUniform access keeps
 * all its indexes in the one chain that is decorated. */
static Inst *pointer_to_source(const Propagator *propagator, Inst *store, const AccessPath *source)
{
    if (propagator->is_non_uniform)
        return source->root;
    Inst *start = propagator->pointer;
    if (!start || path_of(start).depth > source->depth)
        start = source->root;
    Inst *base = add_chain(propagator->pass, store, start, source);
    edit_point_at_variable(propagator->pass, base);
    return base;
}

static void remove_copy(Propagator *propagator, Inst *variable, Inst *store, const AccessPath *source)
{
    Pass *pass = propagator->pass;
    Inst *stored = store ? arg(store, 1) : NULL;
    Inst *base = pointer_to_source(propagator, store, source);
    for_each(Operand, use, propagator->uses) {
        if (use->user->op == SpvOpLoad)
            redirect_load(propagator, use->user, source, base);
    }
    for_each(Operand, use, propagator->uses) {
        if (!is_erased(use->user))
            edit_erase(pass, use->user);
    }
    edit_erase_variable(pass, variable);
    edit_erase_if_unused(pass, stored);
    edit_erase_if_unused(pass, base);
}

/* A load that comes before the store reads an undefined value, which may as well be the constant. */
static void share_constant(Propagator *propagator, Inst *variable, Inst *store, Inst *contents)
{
    Pass *pass = propagator->pass;
    if (!pass->module->structured || !is_indexed_dynamically(propagator) ||
        !can_redirect_loads(propagator, &(AccessPath){.root = variable}, NULL) || !pass_step(pass))
        return;
    Inst *table = map_get(&propagator->tables, contents);
    if (!table) {
        table = edit_add_table(pass, contents);
        edit_inherit_decoration(pass, table, variable, SpvDecorationAliasedPointer);
        edit_inherit_decoration(pass, table, variable, SpvDecorationRestrictPointer);
        map_set(pass->scratch, &propagator->tables, contents, table);
    }
    remove_copy(propagator, variable, store, &(AccessPath){.root = table});
}

/* A loop may be what makes an index uniform, by letting one value through on each trip. */
static bool stays_in_loop(const Propagator *propagator, const Inst *load)
{
    const Block *loop = inner_loop(load->block);
    while (loop && loop != propagator->loop)
        loop = loop->loop;
    return loop == propagator->loop;
}

/* Vulkan allows only uniform indexes into push constants and arrays of descriptors, and a local copy is the usual way
 * round that. A handle can live in no copy, so there the code meant the descriptor that it indexes. */
static bool keeps_indexes_uniform(const Propagator *propagator, const Inst *variable, const AccessPath *source)
{
    if (type_is_opaque(pointee_type(variable)))
        return true;
    for_each(Operand, use, propagator->uses) {
        AccessPath place;
        if (use->user->op == SpvOpLoad &&
            (!locate(use->user, source, &place) || needs_uniform_index(&place, source->depth) ||
             !stays_in_loop(propagator, use->user)))
            return false;
    }
    return true;
}

/* A NonUniform access may cost a loop over the invocations, and a driver shares no loads of a writable buffer. Either
 * beats only a copy that would stay in memory. */
static bool is_worth_redirecting(const Propagator *propagator, const Inst *variable)
{
    return !(propagator->is_non_uniform || propagator->era) ||
           (is_indexed_dynamically(propagator) && !type_is_opaque(pointee_type(variable)));
}

static void propagate(Propagator *propagator, Inst *variable, Inst *store)
{
    if (!is_only_read(propagator, variable, store))
        return;
    Inst *value = arg(store ? store : variable, 1);
    AccessPath source;
    propagator->loop = NULL;
    propagator->era = 0;
    propagator->is_non_uniform = false;
    propagator->pointer = NULL;
    if (is_constant(value) || value->op == SpvOpSpecConstantComposite) {
        if (!store || variable->count == 1)
            share_constant(propagator, variable, store, value);
    } else if (store && find_source(propagator, value, 0, &source) && is_worth_redirecting(propagator, variable) &&
               keeps_indexes_uniform(propagator, variable, &source) && can_redirect_loads(propagator, &source, store) &&
               pass_step(propagator->pass)) {
        remove_copy(propagator, variable, store, &source);
    }
}

static bool is_candidate(const Inst *variable)
{
    const Inst *type = variable->op == SpvOpVariable && variable->block ? pointee_type(variable) : NULL;
    return type && (is_aggregate_type(type) || type->op == SpvOpTypeMatrix);
}

/* In HLSL that is not yet legalized, a pointer of the Function class may lead into a buffer. */
static bool may_change_buffers(const Inst *inst)
{
    if (inst->op != SpvOpStore)
        return disturbs(inst, EXPOSED_TO_EFFECTS);
    const Inst *root = pointer_root(arg(inst, 0));
    return !is_variable(root) || !root->block;
}

/* Finds each candidate's first whole store. In that order, a copy of a copy comes after the copy. */
static void find_stores(Propagator *propagator, Function *function)
{
    Arena *scratch = propagator->pass->scratch;
    uint32_t position = 0;
    uint32_t era = 1;
    propagator->stores.count = 0;
    numbers_reserve(scratch, &propagator->eras, function->module);
    numbers_reserve(scratch, &propagator->positions, function->module);
    for_each_block(block, function) {
        /* What comes later in a loop also comes before. */
        era += is_loop_header(block) || !function->module->structured;
        for_each_inst(inst, block) {
            if (inst->op == SpvOpLoad)
                number_set(scratch, &propagator->eras, inst, era);
            else
                era += may_change_buffers(inst);
            if (inst->op != SpvOpLoad && inst->op != SpvOpStore)
                continue;
            number_set(scratch, &propagator->positions, inst, ++position);
            const Inst *target = arg(inst, 0);
            if (inst->op == SpvOpStore && is_candidate(target) && !number_get(&propagator->positions, target)) {
                number_set(scratch, &propagator->positions, target, 1);
                vec_push(scratch, propagator->stores, inst);
            }
        }
    }
}

static void propagate_in(Propagator *propagator, Function *function)
{
    bool has_candidate = false;
    for_each_variable(variable, function) {
        has_candidate |= is_candidate(variable);
        if (is_candidate(variable) && variable->count > 1)
            propagate(propagator, variable, NULL);
    }
    if (!has_candidate)
        return;
    cfg_analyze(function);
    expand_local_copies(propagator->pass, function);
    find_stores(propagator, function);
    for_each(Inst, store, propagator->stores)
        propagate(propagator, arg(store, 0), store);
}

static void run(Pass *pass)
{
    Propagator propagator = {.pass = pass, .aliases = aliases_new(pass)};
    for_each_defined_function(function, pass->module)
        propagate_in(&propagator, function);
}

const PassInfo pass_copy_propagate_arrays = {
    .name = "copy-propagate-arrays",
    .summary = "Read a local copy of a constant or of read-only memory from the original",
    .run = run,
};
