/* Replaces an instruction by an equal one that dominates it (Briggs, Cooper and Simpson, "Value Numbering"). Two loads
 * are equal if the same write came last before both. A load of what was just stored takes the stored value, and a store
 * goes if it changes nothing or is overwritten within its block.
 *
 * Left alone: subgroup operations, image reads, and accesses that are volatile or coherent. Derivatives and image
 * handles are shared only within a block. */
#include "opt/analysis/memory_ssa.h"
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"
#include "opt/transforms/phis.h"

enum {
    SETTING_STORES,
    MOST_STORES_PASSED = 32, /* in one search for the write that matters, which keeps the cost linear */
};

typedef struct Numbering {
    Pass *pass;
    Aliases aliases;
    MemorySsa ssa;
    Table values;     /* ids of instructions */
    IdMap leaders;    /* by image handle: the equal one in a dominating block */
    IdMap last_twins; /* by leader: the latest handle that equals it */
    Insts orphans;    /* what may have lost its last use, but is still wanted in `values` */
} Numbering;

static const Inst *leader_of(const Numbering *numbering, const Inst *value)
{
    const Inst *leader = value ? map_get(&numbering->leaders, value) : NULL;
    return leader ? leader : value;
}

static uint32_t operand_key(const Numbering *numbering, const Operand *operand)
{
    return operand->def ? leader_of(numbering, operand->def)->id : operand->literal;
}

static bool is_commutative(const Inst *inst)
{
    return inst->count == 2 && opcode_traits(inst->op) & TRAIT_COMMUTATIVE;
}

static bool is_tied_to_block(const Inst *inst)
{
    return inst->op == SpvOpPhi || opcode_traits(inst->op) & TRAIT_CONVERGENT;
}

static uint32_t hash_value(const Numbering *numbering, const Inst *inst)
{
    uint32_t hash = hash_mix(inst->op, inst->type->id << 12);
    if (is_tied_to_block(inst))
        hash = hash_mix(hash, inst->block->index);
    if (is_commutative(inst))
        return hash_mix(hash, hash_mix(0, operand_key(numbering, &inst->operands[0])) +
                                  hash_mix(0, operand_key(numbering, &inst->operands[1])));
    for_each_operand(operand, inst)
        hash = hash_mix(hash, operand_key(numbering, operand));
    return hash;
}

static bool same_value(const Numbering *numbering, const Inst *a, const Inst *b)
{
    if (a->op != b->op || a->type != b->type || a->count != b->count || (is_tied_to_block(a) && a->block != b->block))
        return false;
    bool swapped = is_commutative(a) && arg(a, 0) != arg(b, 0);
    for (uint32_t i = 0; i < a->count; i++) {
        const Operand *mine = &a->operands[i];
        const Operand *theirs = &b->operands[swapped ? 1 - i : i];
        if (!mine->def != !theirs->def || operand_key(numbering, mine) != operand_key(numbering, theirs))
            return false;
    }
    return same_decorations(a, b);
}

static uint32_t hash_memory_state(const Access *access)
{
    return hash_mix(hash_mix(0, access->previous->number), access->disturbance ? access->disturbance->number : 0);
}

static bool same_memory_state(const Access *a, const Access *b)
{
    return a && a->previous == b->previous && a->disturbance == b->disturbance;
}

/* The equal instruction that dominates `inst`, or NULL, and then `inst` stands for its value from here on. Blocks come
 * in the dominator tree's preorder, so a candidate that does not dominate this one will never dominate another. */
static Inst *find_or_add(Numbering *numbering, Inst *inst, const Access *access)
{
    uint32_t hash = hash_value(numbering, inst) + (access ? hash_memory_state(access) : 0);
    Probe probe = table_probe(hash);
    for (uint32_t id; (id = table_next(&numbering->values, &probe));) {
        Inst *candidate = numbering->pass->module->insts.items[id];
        if (!same_value(numbering, candidate, inst) ||
            (access && !same_memory_state(access_of(&numbering->ssa, candidate), access)))
            continue;
        if (dominates(candidate->block, inst->block))
            return candidate;
        table_update(&numbering->values, &probe, inst->id);
        return NULL;
    }
    table_add_at(numbering->pass->scratch, &numbering->values, &probe, inst->id);
    return NULL;
}

static void note_orphans(Numbering *numbering, const Inst *erased)
{
    for_each_operand(operand, erased) {
        if (operand->def && operand->def->block && !operand->def->uses)
            vec_push(numbering->pass->scratch, numbering->orphans, operand->def);
    }
}

static void replace(Numbering *numbering, Inst *inst, Inst *value)
{
    edit_replace(numbering->pass, inst, value);
    note_orphans(numbering, inst);
}

/* A handle stays in the block of its users, but they are told which handle it equals. Returns its twin in the block. */
static Inst *twin_in_block(Numbering *numbering, Inst *handle, Inst *leader)
{
    Inst *twin = map_get(&numbering->last_twins, leader);
    if (twin && twin->block == handle->block)
        return twin;
    map_set(numbering->pass->scratch, &numbering->leaders, handle, leader);
    map_set(numbering->pass->scratch, &numbering->last_twins, leader, handle);
    return NULL;
}

static void number_value(Numbering *numbering, Inst *inst, const Access *access)
{
    Inst *equal = find_or_add(numbering, inst, access);
    if (equal && equal->block != inst->block && is_image_handle(inst))
        equal = twin_in_block(numbering, inst, equal);
    if (equal && pass_step(numbering->pass))
        replace(numbering, inst, equal);
}

/* Writes the indexes of `path` from `start` on as literals, if they all select a part of `type`. */
static bool literal_indexes(const AccessPath *path, uint32_t start, const Inst *type, Arg *args)
{
    for (uint32_t i = start; i < path->depth; i++) {
        uint32_t index;
        if (!constant_index(path->indexes[i], &index) || index >= part_count(type))
            return false;
        type = part_type(type, index);
        *args++ = LITERAL(index);
    }
    return true;
}

/* Replaces a load by its part of `whole`, which is what the first `depth` indexes of its path lead to. */
static bool forward(Numbering *numbering, Inst *load, const AccessPath *path, uint32_t depth, Inst *whole)
{
    Pass *pass = numbering->pass;
    Arg args[1 + LONGEST_PATH] = {ID(whole)};
    uint32_t count = path->depth - depth;
    /* In a shader, nothing but a store may use a conversion that has a rounding mode. */
    if (find_decoration(whole, SpvDecorationFPRoundingMode))
        return false;
    if ((count && is_storage_only(pass->module, whole->type)) || !literal_indexes(path, depth, whole->type, args + 1) ||
        !pass_step(pass))
        return false;
    Inst *value = whole;
    for (uint32_t i = 1; value && i <= count; i++)
        value = constant_part(pass->module, value, args[i].literal);
    if (value) {
        replace(numbering, load, edit_keep_non_uniform(pass, load, value, load));
        return true;
    }
    Inst *extract = edit_rewrite(pass, load, SpvOpCompositeExtract, (Args){args, 1 + count});
    note_orphans(numbering, load);
    number_value(numbering, extract, NULL);
    return true;
}

static void number_read_only_load(Numbering *numbering, Inst *load)
{
    if (!is_plain_access(&load->operands[0]))
        return;
    const Inst *root = pointer_root(arg(load, 0));
    if (fixed_initializer(root)) {
        AccessPath path = path_of(arg(load, 0));
        if (path.root == root && forward(numbering, load, &path, 0, arg(root, 1)))
            return;
    }
    number_value(numbering, load, NULL);
}

static Overlap store_overlap(Numbering *numbering, const Access *write, const AccessPath *path, uint32_t *depth)
{
    if (!write->inst || write->inst->op != SpvOpStore)
        return OVERLAP_UNKNOWN;
    /* It changed nothing, or a later store that was looked at first hides it. */
    if (is_erased(write->inst))
        return OVERLAP_NONE;
    AccessPath written = path_of(arg(write->inst, 0));
    *depth = written.depth;
    return path_overlap(&numbering->aliases, &written, path);
}

/* Moves `access->previous` back past the stores that miss `path`. If it then is a store whose value is still there and
 * holds all of `path`, returns that value, and gives the depth of the store's own path. */
static Inst *skip_to_clobber(Numbering *numbering, Access *access, const AccessPath *path, uint32_t *depth)
{
    for (uint32_t passed = 0; passed < MOST_STORES_PASSED; passed++) {
        const Access *write = access->previous;
        Overlap overlap = store_overlap(numbering, write, path, depth);
        if (overlap != OVERLAP_NONE) {
            bool is_intact = overlap == OVERLAP_COVERS && write->is_plain && write->disturbance == access->disturbance;
            return is_intact ? arg(write->inst, 1) : NULL;
        }
        access->previous = write->previous;
    }
    return NULL;
}

static void number_load(Numbering *numbering, Inst *load, Access *access)
{
    if (access->is_plain && !type_is_opaque(load->type)) {
        AccessPath path = path_of(arg(load, 0));
        uint32_t depth = 0;
        Inst *stored = skip_to_clobber(numbering, access, &path, &depth);
        if (!stored || !forward(numbering, load, &path, depth, stored))
            number_value(numbering, load, access);
    }
    access->previous->is_read |= !is_erased(load);
}

static bool changes_nothing(Numbering *numbering, const Access *store, const AccessPath *path)
{
    Access state = *store;
    uint32_t depth = 0;
    const Inst *value = arg(store->inst, 1);
    if (skip_to_clobber(numbering, &state, path, &depth) == value && depth == path->depth)
        return true;
    return value->op == SpvOpLoad && arg(value, 0) == arg(store->inst, 0) &&
           same_memory_state(access_of(&numbering->ssa, value), &state);
}

static void erase_overwritten(Numbering *numbering, const Access *store, const AccessPath *path)
{
    /* Only for a whole variable can a debugger be told that the memory is right again. Otherwise, once the variable is
     * promoted, values that lack the erased store would pass for it. A Private variable may yet become local. */
    uint32_t storage = storage_class(path->root);
    bool is_local = storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
    if (is_local && !is_variable(arg(store->inst, 0)))
        return;
    /* Nor can it be told which variable misses a store through a pointer of unknown origin. */
    if (!is_variable(path->root) && may_be_shown(storage))
        return;
    const Access *earlier = store->previous;
    for (uint32_t passed = 0; passed < MOST_STORES_PASSED; passed++, earlier = earlier->previous) {
        Inst *inst = earlier->inst;
        if (!inst || inst->block != store->inst->block || !earlier->is_plain || earlier->is_read ||
            earlier->disturbance != store->disturbance || earlier->unnamed_reads != store->unnamed_reads)
            return;
        if (is_erased(inst))
            continue;
        if (is_local && arg(inst, 0) != arg(store->inst, 0))
            return;
        AccessPath written = path_of(arg(inst, 0));
        if (path_overlap(&numbering->aliases, path, &written) == OVERLAP_COVERS && pass_step(numbering->pass)) {
            edit_erase_overwritten_store(numbering->pass, inst, store->inst);
            note_orphans(numbering, inst);
        }
    }
}

static void number_store(Numbering *numbering, Inst *store, const Access *access)
{
    if (!access->is_plain || !numbering->pass->settings[SETTING_STORES])
        return;
    AccessPath path = path_of(arg(store, 0));
    if (!changes_nothing(numbering, access, &path)) {
        erase_overwritten(numbering, access, &path);
    } else if (pass_step(numbering->pass)) {
        edit_erase_redundant_store(numbering->pass, store);
        note_orphans(numbering, store);
    }
}

static void number_block(Numbering *numbering, Block *block)
{
    for_each_phi(phi, block)
        number_value(numbering, phi, NULL);
    for_each_inst(inst, block) {
        if (inst->op == SpvOpStore) {
            number_store(numbering, inst, access_of(&numbering->ssa, inst));
        } else if (inst->op == SpvOpLoad) {
            Access *access = access_of(&numbering->ssa, inst);
            if (access)
                number_load(numbering, inst, access);
            else
                number_read_only_load(numbering, inst);
        } else if (inst->type && !(ir_traits(inst) & (TRAIT_READS | TRAIT_WRITES))) {
            number_value(numbering, inst, NULL);
        }
    }
}

static void number_function(Numbering *numbering, Function *function)
{
    cfg_analyze(function);
    memory_ssa_build(&numbering->ssa, function);
    numbering->values = (Table){0};
    /* After inlining, one function has it all. */
    const Module *module = function->module;
    table_reserve(numbering->pass->scratch, &numbering->values,
                  (module->insts.count - module->erased - module->interned.count) / module->functions.count);
    Block **preorder = NEW_ARRAY(numbering->pass->scratch, Block *, function->blocks.count);
    for_each_block(block, function)
        preorder[block->tree_start] = block;
    for (uint32_t i = 0; i < function->blocks.count; i++)
        number_block(numbering, preorder[i]);
    while (numbering->orphans.count)
        edit_erase_if_unused(numbering->pass, vec_pop(numbering->orphans));
}

static void run(Pass *pass)
{
    Numbering numbering = {.pass = pass, .aliases = aliases_new(pass)};
    numbering.ssa.aliases = &numbering.aliases;
    for_each_defined_function(function, pass->module)
        number_function(&numbering, function);
}

const PassInfo pass_gvn = {
    .name = "gvn",
    .summary = "Share equal values and loads, forward stores to loads, and remove needless stores",
    .run = run,
    .settings = {[SETTING_STORES] = {"stores", 1}},
};
