/* Tidies the way in which Slang describes a variable.
 *
 * Slang declares each one in memory of its own, its mirror, which nothing reads. An assignment is a store to the mirror
 * and a DebugValue that says the same again, while the code computes with SSA values or with an undeclared variable.
 * The DebugValues are dropped, since one of a part would hide all the memory around it. And where an undeclared
 * variable gets the same stores as the mirror, line by line, it is declared instead: it outlives the mirror, or has
 * phis. */
#include "debuginfo/model.h"

#include "spirv/ir/types.h"

enum {
    MOST_UNMATCHED_WRITES = 32, /* on one line */
    LONGEST_CHAIN = 8,
    MOST_MEMBERS = 64,
    LONGEST_GAP = 16, /* of instructions between the stores to two members */
};

typedef struct Local {
    Inst *variable;
    bool is_declared;
    bool is_unlike; /* its writes are not those of any one other variable */
    bool escapes;
    const Inst *load;   /* the first of the whole since it was last written */
    struct Local *twin; /* of a mirror, the variable that it follows, and the other way round */
} Local;

typedef struct Address {
    Local *local;
    uint32_t depth;
    const Inst *indexes[LONGEST_CHAIN]; /* at the end, since they are met from the innermost outwards */
} Address;

/* To an undeclared variable, on the line at hand. */
typedef struct Write {
    Address address;
    Inst *value; /* NULL if a call may have made it, or another write has changed it since */
} Write;

typedef struct Matcher {
    DebugInfo *info;
    bool will_promote;
    IdMap locals;
    IdMap first_loads;                /* from a load to an equal one above it in its block */
    const DebugRecord **declarations; /* by node index: the last of each variable */
    bool *has_own_values; /* by node index: its records say more than where it is, and what is stored there */
    Write unmatched[MOST_UNMATCHED_WRITES];
    uint32_t unmatched_count;
    const Inst *fresh_load; /* the last load of the line, if nothing was written after it */
} Matcher;

static bool repeats_store(const Matcher *matcher, const DebugRecord *record, const Inst *store)
{
    const DebugRecord *declaration = matcher->declarations[record->variable->node->index];
    if (!declaration || declaration->home != record->home || store->op != SpvOpStore || record->expression ||
        record->value != arg(store, 1))
        return false;
    MemoryPart address;
    resolve_address(matcher->info, arg(store, 0), &address);
    return address.root == declaration->pointer && address.is_exact &&
           same_path((IndexPath){address.indexes, address.depth}, record->path);
}

static void survey_records(Matcher *matcher, const Inst *inst)
{
    for_each_record(record, inst) {
        uint32_t index = record->variable->node->index;
        const DebugRecord *earlier = matcher->declarations[index];
        if (record->kind == RECORD_VALUE)
            matcher->has_own_values[index] |= !repeats_store(matcher, record, inst);
        else if (record->path.depth || !map_get(&matcher->locals, record->pointer) ||
                 (earlier && earlier->home == record->home))
            matcher->has_own_values[index] = true;
        else
            matcher->declarations[index] = record;
        MemoryPart address;
        resolve_address(matcher->info, record->pointer, &address);
        Local *local = address.root ? map_get(&matcher->locals, address.root) : NULL;
        if (local) {
            local->is_declared = true;
            local->is_unlike |= address.root != record->pointer || record->path.depth;
        }
    }
}

/* `local` is NULL unless the pointer leads into one. */
static Address address_of(const Matcher *matcher, const Inst *pointer)
{
    Address address = {0};
    bool fits = true;
    for (; is_access_chain(pointer); pointer = arg(pointer, 0)) {
        for (uint32_t i = pointer->count; i-- > 1;) {
            fits &= address.depth < LONGEST_CHAIN;
            if (fits)
                address.indexes[LONGEST_CHAIN - ++address.depth] = arg(pointer, i);
        }
    }
    address.local = map_get(&matcher->locals, pointer);
    if (address.local)
        address.local->is_unlike |= !fits;
    return address;
}

static bool same_index(const Matcher *matcher, const Inst *a, const Inst *b)
{
    uint32_t first;
    uint32_t second;
    if (constant_index(a, &first) && constant_index(b, &second))
        return first == second;
    const Inst *first_load = map_get(&matcher->first_loads, a);
    return a == b || (first_load && first_load == map_get(&matcher->first_loads, b));
}

static bool covers(const Matcher *matcher, const Address *outer, const Address *inner)
{
    for (uint32_t i = 0; i < outer->depth; i++) {
        if (i == inner->depth || !same_index(matcher, outer->indexes[LONGEST_CHAIN - outer->depth + i],
                                             inner->indexes[LONGEST_CHAIN - inner->depth + i]))
            return false;
    }
    return true;
}

static bool may_overlap(const Address *a, const Address *b)
{
    for (uint32_t i = 0; i < a->depth && i < b->depth; i++) {
        uint32_t first;
        uint32_t second;
        if (constant_index(a->indexes[LONGEST_CHAIN - a->depth + i], &first) &&
            constant_index(b->indexes[LONGEST_CHAIN - b->depth + i], &second) && first != second)
            return false;
    }
    return a->local == b->local;
}

static bool is_member(const Inst *value)
{
    return value->op == SpvOpCompositeExtract && value->count == 2;
}

static bool same_value(const Inst *a, const Inst *b)
{
    for (uint32_t depth = 0; a != b; depth++, a = arg(a, 0), b = arg(b, 0)) {
        if (depth == LONGEST_CHAIN || !is_member(a) || !is_member(b) || literal(a, 1) != literal(b, 1))
            return false;
    }
    return true;
}

static void end_line(Matcher *matcher)
{
    while (matcher->unmatched_count)
        matcher->unmatched[--matcher->unmatched_count].address.local->is_unlike = true;
    matcher->fresh_load = NULL;
}

static void note_load(Matcher *matcher, Address address, const Inst *load)
{
    Local *local = address.local;
    matcher->fresh_load = load;
    if (address.depth || local->escapes)
        return;
    if (!local->load || local->load->block != load->block)
        local->load = load;
    map_set(matcher->info->module->scratch, &matcher->first_loads, load, (void *)local->load);
}

static void note_write(Matcher *matcher, Address address, Inst *value)
{
    if (matcher->unmatched_count == MOST_UNMATCHED_WRITES)
        end_line(matcher);
    matcher->unmatched[matcher->unmatched_count++] = (Write){address, value};
    matcher->fresh_load = address.local->load = NULL;
}

/* A mirror gets a struct member by member. Leaves the first as the last write, and returns whether it could. */
static bool split_last_write(Matcher *matcher)
{
    Write whole = matcher->unmatched[matcher->unmatched_count - 1];
    const Inst *type = whole.value ? whole.value->type : NULL;
    if (!type || type->op != SpvOpTypeStruct || !type->count || whole.address.depth == LONGEST_CHAIN ||
        matcher->unmatched_count - 1 + type->count > MOST_UNMATCHED_WRITES)
        return false;
    matcher->unmatched_count--;
    for (uint32_t i = type->count; i-- > 0;) {
        Address member = whole.address;
        memmove(member.indexes, member.indexes + 1, sizeof member.indexes - sizeof(Inst *));
        member.indexes[LONGEST_CHAIN - 1] = constant_uint(matcher->info->module, i);
        member.depth++;
        bool is_built = whole.value->op == SpvOpCompositeConstruct && whole.value->count == type->count;
        Inst *value = is_built ? arg(whole.value, i)
                               : make_ghost(matcher->info, SpvOpCompositeExtract, arg(type, i),
                                            ARGS(ID(whole.value), LITERAL(i)));
        matcher->unmatched[matcher->unmatched_count++] = (Write){member, value};
    }
    return true;
}

/* A store to a mirror repeats the last write, or copies what the writes have left in the same place. */
static void match_store(Matcher *matcher, Address address, const Inst *value)
{
    const Write *last = NULL;
    while (matcher->unmatched_count) {
        last = &matcher->unmatched[matcher->unmatched_count - 1];
        if (last->address.depth >= address.depth || !split_last_write(matcher))
            break;
    }
    Address source = {0};
    if (last && last->value && same_value(last->value, value))
        source = last->address;
    else if (last && matcher->fresh_load == value)
        source = address_of(matcher, arg(value, 0));
    Local *mirror = address.local;
    Local *twin = source.local;
    if (!twin || twin->is_declared || source.depth != address.depth || !covers(matcher, &source, &address) ||
        (mirror->twin && mirror->twin != twin) || (twin->twin && twin->twin != mirror)) {
        mirror->is_unlike = true;
        return;
    }
    mirror->twin = twin;
    twin->twin = mirror;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < matcher->unmatched_count; i++) {
        Write write = matcher->unmatched[i];
        /* To repeat an earlier write now would undo this one. */
        if (may_overlap(&source, &write.address))
            write.value = NULL;
        if (write.address.local != twin || !covers(matcher, &source, &write.address))
            matcher->unmatched[kept++] = write;
    }
    matcher->unmatched_count = kept;
}

static void match_use(Matcher *matcher, const Operand *use)
{
    const Inst *user = use->user;
    Address address = address_of(matcher, use->def);
    Local *local = address.local;
    if (!local)
        return;
    bool stores = user->op == SpvOpStore && operand_index(use) == 0;
    if (user->op == SpvOpLoad && !local->is_declared)
        note_load(matcher, address, user);
    else if (stores && local->is_declared)
        match_store(matcher, address, arg(user, 1));
    else if (stores || (user->op == SpvOpFunctionCall && !local->is_declared))
        note_write(matcher, address, stores ? arg(user, 1) : NULL);
    else
        local->is_unlike = local->escapes = true;
}

static void match_block(Matcher *matcher, const Block *block)
{
    for_each_phi(phi, block) {
        for (uint32_t i = 0; is_pointer_type(phi->type) && i < phi->count; i++)
            match_use(matcher, &phi->operands[i]);
    }
    uint32_t line = 0;
    for_each_inst(inst, block) {
        if (location_of(matcher->info, inst->location)->line != line)
            end_line(matcher);
        line = location_of(matcher->info, inst->location)->line;
        for_each_operand(operand, inst) {
            if (operand->def && operand->def->type && is_pointer_type(operand->def->type) && !is_access_chain(inst))
                match_use(matcher, operand);
        }
    }
    end_line(matcher);
}

/* A debugger stops before such a store, where the memory does not yet hold what the DebugValue says. */
static bool is_seen_before_store(const Matcher *matcher, const DebugRecord *record, const Inst *store)
{
    return !matcher->will_promote && record->kind == RECORD_VALUE && !record->path.depth &&
           (!store->prev || store->prev->location != store->location);
}

/* Returns a declaration to be repeated after the instruction, or NULL. */
static const DebugRecord *rewrite_records(const Matcher *matcher, Inst *inst)
{
    const DebugRecord *overridden = NULL;
    DebugRecord *last = inst->records;
    DebugRecord *record = last ? last->next : NULL;
    inst->records = NULL;
    for (DebugRecord *next; record; record = next) {
        next = record == last ? NULL : record->next;
        bool is_mirrored = !matcher->has_own_values[record->variable->node->index];
        const Local *mirror = is_mirrored && record->pointer ? map_get(&matcher->locals, record->pointer) : NULL;
        const Local *twin = mirror ? mirror->twin : NULL;
        if (twin && !mirror->is_unlike && !twin->is_unlike && twin->variable->type == mirror->variable->type)
            record->pointer = twin->variable;
        bool overrides = is_mirrored && !overridden && is_seen_before_store(matcher, record, inst);
        if (overrides)
            overridden = matcher->declarations[record->variable->node->index];
        if (!is_mirrored || record->kind == RECORD_DECLARE || overrides)
            record_append(inst, record);
    }
    return overridden;
}

static void rewrite_block(const Matcher *matcher, const Block *block)
{
    Inst ahead = {0};
    for_each_inst(inst, block) {
        const DebugRecord *overridden = rewrite_records(matcher, inst);
        debug_slide(&ahead, inst);
        if (overridden)
            record_append(&ahead, arena_copy(matcher->info->module->arena, overridden, sizeof *overridden));
    }
}

/* The stores that fill a mirror member by member. */
typedef struct Filling {
    const Matcher *matcher;
    const Local *mirror;
    Inst *next;  /* where to look for the next one */
    Inst *store; /* the last that was found, until it has been taken */
    uint32_t path[LONGEST_CHAIN];
} Filling;

static bool find_next_store(Filling *filling)
{
    for (uint32_t gap = 0; !filling->store && filling->next && gap < LONGEST_GAP; gap++) {
        Inst *inst = filling->next;
        filling->next = inst->next;
        if (inst->op == SpvOpStore && address_of(filling->matcher, arg(inst, 0)).local == filling->mirror)
            filling->store = inst;
    }
    return filling->store != NULL;
}

/* What the next stores put in the part that the first `depth` indexes of the path lead to, or NULL. */
// NOLINTNEXTLINE(misc-no-recursion): LONGEST_CHAIN bounds it
static Inst *gather_stores(Filling *filling, Inst *type, uint32_t depth)
{
    DebugInfo *info = filling->matcher->info;
    if (!find_next_store(filling))
        return NULL;
    MemoryPart address;
    resolve_address(info, arg(filling->store, 0), &address);
    if (!address.is_exact ||
        !path_starts_with((IndexPath){address.indexes, address.depth}, (IndexPath){filling->path, depth}))
        return NULL;
    if (address.depth == depth) {
        Inst *value = arg(filling->store, 1);
        filling->store = NULL;
        return value;
    }
    if (type->op != SpvOpTypeStruct || type->count > MOST_MEMBERS || depth == LONGEST_CHAIN)
        return NULL;
    Arg members[MOST_MEMBERS];
    for (uint32_t i = 0; i < type->count; i++) {
        filling->path[depth] = i;
        Inst *member = gather_stores(filling, arg(type, i), depth + 1);
        if (!member)
            return NULL;
        members[i] = ID(member);
    }
    return make_ghost(info, SpvOpCompositeConstruct, type, (Args){members, type->count});
}

/* A struct may outlive its members, in the load that they were taken from or in memory. A hint lets it be found. */
static void hint_whole(const Matcher *matcher, Inst *store)
{
    Address address = address_of(matcher, arg(store, 0));
    const Local *mirror = address.local;
    if (!mirror || !mirror->is_declared || mirror->escapes || !address.depth)
        return;
    Filling filling = {.matcher = matcher, .mirror = mirror, .next = store};
    Inst *whole = gather_stores(&filling, pointee_type(mirror->variable), 0);
    if (!whole)
        return;
    Inst ahead = {0};
    debug_note_equal(matcher->info, &ahead, mirror->variable, whole);
    debug_slide(&ahead, filling.next);
}

void debug_tidy_mirrors(DebugInfo *info, bool will_promote)
{
    if (!info->has_mirrors)
        return;
    Arena *scratch = info->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    Matcher matcher = {.info = info, .will_promote = will_promote};
    matcher.declarations = NEW_ARRAY(scratch, const DebugRecord *, info->nodes.count);
    matcher.has_own_values = NEW_ARRAY(scratch, bool, info->nodes.count);
    for_each_function(function, info->module) {
        for_each_variable(variable, function) {
            Local local = {.variable = variable, .is_unlike = initializer_of(variable) != NULL};
            map_set(scratch, &matcher.locals, variable, arena_copy(scratch, &local, sizeof local));
        }
        for_each_block(block, function) {
            for_each_inst(inst, block)
                survey_records(&matcher, inst);
        }
        for_each_block(block, function)
            match_block(&matcher, block);
    }
    for_each_function(function, info->module) {
        for_each_block(block, function) {
            rewrite_block(&matcher, block);
            for_each_inst(inst, block) {
                if (inst->op == SpvOpStore)
                    hint_whole(&matcher, inst);
            }
        }
    }
    arena_rewind(scratch, mark);
}
