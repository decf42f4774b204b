#include "debuginfo/salvage.h"

#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"

#define ALL_PARTS UINT32_MAX

enum {
    MOST_STEPS = 96,
    MOST_USES_SEARCHED = 16,
    PARTS_TRACKED = 31,
    PATH_ROOM = 2 * DEEPEST_PATH,
};

/* A part of a value. The indexes are a stack, with the outermost on top. */
typedef struct Query {
    Inst *value;
    uint32_t depth;
    uint32_t indexes[PATH_ROOM];
} Query;

/* A debugger reads the bits as the variable's own type says. */
static bool only_changes_signedness(const Inst *cast)
{
    const Inst *from = arg(cast, 0)->type;
    return component_type(from)->op == SpvOpTypeInt && component_type(cast->type)->op == SpvOpTypeInt &&
           component_count(from) == component_count(cast->type) &&
           scalar_width(component_type(from)) == scalar_width(component_type(cast->type));
}

bool can_look_through(const Inst *inst)
{
    return inst->op == SpvOpCopyObject || inst->op == SpvOpCopyLogical || inst->op == SpvOpCompositeExtract ||
           inst->op == SpvOpCompositeInsert || inst->op == SpvOpCompositeConstruct || inst->op == SpvOpVectorShuffle ||
           (inst->op == SpvOpBitcast && only_changes_signedness(inst));
}

static uint32_t part_bit(uint32_t index)
{
    return index < PARTS_TRACKED ? 1U << index : ALL_PARTS;
}

// NOLINTBEGIN(misc-no-recursion): DEEPEST_PATH bounds it

static uint32_t undefined_parts(Salvager *salvager, const Inst *value, uint32_t depth)
{
    if (value->op == SpvOpUndef || depth > DEEPEST_PATH)
        return part_count(value->type) && part_count(value->type) <= PARTS_TRACKED ? (1U << part_count(value->type)) - 1
                                                                                   : ALL_PARTS;
    if (value->op != SpvOpConstantComposite)
        return number_get(&salvager->undefined, value);
    /* For a constant the table holds one more than the answer, so that each is looked at once. */
    uint32_t known = number_get(&salvager->undefined, value);
    if (known)
        return known - 1;
    uint32_t parts = 0;
    for (uint32_t i = 0; i < value->count; i++)
        parts |= undefined_parts(salvager, arg(value, i), depth + 1) ? part_bit(i) : 0;
    number_set(salvager->arena, &salvager->undefined, value, parts == ALL_PARTS ? parts : parts + 1);
    return parts;
}

static bool type_is_writable(const Salvager *salvager, const Inst *type, uint32_t depth)
{
    const Module *module = salvager->info->module;
    if (writer_real_id(salvager->writer, type) && !is_scalar_type(component_type(type)))
        return true;
    if (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat) {
        bool has_encoding = type->op == SpvOpTypeFloat && type->count > 1;
        return scalar_width(type) == 32 || (ir_has_capability(module, width_capability(type)) && !has_encoding);
    }
    if (type->op == SpvOpTypeBool)
        return true;
    if (!part_count(type) || depth > DEEPEST_PATH || (type->op == SpvOpTypeVector && part_count(type) > 4))
        return false;
    for (uint32_t i = 0; i < (type->op == SpvOpTypeStruct ? type->count : 1); i++) {
        if (!type_is_writable(salvager, part_type(type, i), depth + 1))
            return false;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

static uint32_t undefined_in(Salvager *salvager, const Inst *value)
{
    return undefined_parts(salvager, value, 0);
}

static uint32_t undefined_in_construct(Salvager *salvager, const Inst *construct)
{
    uint32_t parts = 0;
    for (uint32_t i = 0, at = 0; i < construct->count; i++) {
        uint32_t inner = undefined_in(salvager, arg(construct, i));
        uint32_t width = construct->type->op == SpvOpTypeVector ? component_count(arg(construct, i)->type) : 1;
        for (uint32_t k = 0; k < width; k++, at++)
            parts |= (width > 1 ? inner & part_bit(k) : inner) ? part_bit(at) : 0;
    }
    return parts;
}

static uint32_t undefined_in_shuffle(Salvager *salvager, const Inst *shuffle)
{
    uint32_t parts = 0;
    uint32_t first_count = component_count(arg(shuffle, 0)->type);
    for (uint32_t i = 2; i < shuffle->count; i++) {
        uint32_t pick = literal(shuffle, i);
        bool second = pick >= first_count;
        if (pick == UINT32_MAX || undefined_in(salvager, arg(shuffle, second)) & part_bit(pick - second * first_count))
            parts |= part_bit(i - 2);
    }
    return parts;
}

static uint32_t find_undefined_parts(Salvager *salvager, const Inst *inst)
{
    uint32_t parts;
    switch (inst->op) {
    case SpvOpCompositeConstruct:
        return undefined_in_construct(salvager, inst);
    case SpvOpVectorShuffle:
        return undefined_in_shuffle(salvager, inst);
    case SpvOpCompositeExtract:
        return undefined_in(salvager, arg(inst, 0)) & part_bit(literal(inst, 1)) ? ALL_PARTS : 0;
    case SpvOpCompositeInsert:
        parts = undefined_in(salvager, arg(inst, 1));
        if (undefined_in(salvager, arg(inst, 0)))
            return parts | part_bit(literal(inst, 2));
        return inst->count == 3 && parts != ALL_PARTS && literal(inst, 2) < PARTS_TRACKED
                   ? parts & ~part_bit(literal(inst, 2))
                   : parts;
    default:
        return undefined_in(salvager, arg(inst, 0));
    }
}

void salvager_scan(Salvager *salvager, const Function *function)
{
    numbers_reserve(salvager->arena, &salvager->positions, function->module);
    for_each_block(block, function) {
        uint32_t position = 0;
        for_each_inst(inst, block) {
            number_set(salvager->arena, &salvager->positions, inst, ++position);
            uint32_t parts = can_look_through(inst) ? find_undefined_parts(salvager, inst) : 0;
            if (parts)
                number_set(salvager->arena, &salvager->undefined, inst, parts);
        }
    }
}

bool is_writable(const Salvager *salvager, const Inst *global)
{
    bool is_word = global->op == SpvOpConstant && global->flags & INST_SHARED && global->type->op == SpvOpTypeInt &&
                   scalar_width(global->type) == 32;
    if (is_word || global->op == SpvOpString || global->op == SpvOpTypeVoid || writer_real_id(salvager->writer, global))
        return true;
    /* A null handle or logical pointer is valid only while nothing names it. */
    if (global->op == SpvOpConstantNull && type_is_opaque(global->type))
        return false;
    return global->flags & INST_SHARED && global->flags & INST_PLAIN && type_is_writable(salvager, global->type, 0);
}

/* A function that names a global variable uses it, even in a debug instruction, and its entry points must then list the
 * variable. So only those that its code names will do. */
static bool is_used_by(Salvager *salvager, const Inst *variable, Function *function)
{
    if (salvager->function != function) {
        salvager->function = function;
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                for_each_operand(operand, inst) {
                    if (operand->def && is_variable(operand->def) && operand->def->flags & INST_GLOBAL)
                        map_set(salvager->arena, &salvager->users, operand->def, function);
                }
            }
        }
    }
    return map_get(&salvager->users, variable) == function;
}

bool is_available(Salvager *salvager, Inst *value, const Inst *position)
{
    /* An OpSampledImage may be named only by image instructions of its own block. */
    if (is_erased(value) || value->op == SpvOpSampledImage || undefined_in(salvager, value))
        return false;
    if (value->flags & INST_GLOBAL)
        return is_variable(value) ? is_used_by(salvager, value, position->block->function)
                                  : is_writable(salvager, value);
    const Block *block = value->block;
    if (block == position->block)
        return number_get(&salvager->positions, value) < number_get(&salvager->positions, position);
    return block->function == position->block->function && dominates(block, position->block);
}

static bool push_indexes(Query *query, const Inst *extract)
{
    if (query->depth + extract->count - 1 > PATH_ROOM)
        return false;
    for (uint32_t i = extract->count; i-- > 1;)
        query->indexes[query->depth++] = literal(extract, i);
    return true;
}

/* How many of the instruction's literal indexes, from operand `first`, start the query's path. */
static uint32_t common_indexes(const Query *query, const Inst *inst, uint32_t first)
{
    uint32_t common = 0;
    while (common < query->depth && first + common < inst->count &&
           query->indexes[query->depth - 1 - common] == literal(inst, first + common))
        common++;
    return common;
}

static bool step_into_insert(Query *query, const Inst *insert)
{
    uint32_t common = common_indexes(query, insert, 2);
    bool inside_object = common == insert->count - 2;
    if (!inside_object && common == query->depth)
        return false;
    query->value = arg(insert, inside_object ? 0 : 1);
    query->depth -= inside_object ? common : 0;
    return true;
}

static bool step_into_construct(Query *query, const Inst *construct)
{
    uint32_t *index = &query->indexes[query->depth - 1];
    if (construct->type->op != SpvOpTypeVector) {
        query->depth--;
        query->value = *index < construct->count ? arg(construct, *index) : NULL;
        return query->value && construct->count == part_count(construct->type);
    }
    for_each_operand(operand, construct) {
        uint32_t width = component_count(operand->def->type);
        if (*index < width) {
            query->value = operand->def;
            query->depth -= width == 1;
            return true;
        }
        *index -= width;
    }
    return false;
}

static bool step_into_shuffle(Query *query, const Inst *shuffle)
{
    uint32_t *index = &query->indexes[query->depth - 1];
    if (*index >= shuffle->count - 2 || literal(shuffle, *index + 2) == UINT32_MAX)
        return false;
    uint32_t first_count = component_count(arg(shuffle, 0)->type);
    *index = literal(shuffle, *index + 2);
    query->value = arg(shuffle, *index >= first_count);
    *index -= *index >= first_count ? first_count : 0;
    return true;
}

/* The value itself says nothing of its parts, but real code may have taken the wanted one out. */
static bool step_into_extract(Salvager *salvager, Query *query, const Inst *position)
{
    uint32_t searched = 0;
    for_each_use(use, query->value) {
        Inst *user = use->user;
        if (user->op == SpvOpCompositeExtract && common_indexes(query, user, 1) == user->count - 1 &&
            !(user->flags & INST_NARROWED) && is_available(salvager, user, position)) {
            query->value = user;
            query->depth -= user->count - 1;
            return true;
        }
        if (++searched == MOST_USES_SEARCHED)
            break;
    }
    return false;
}

/* A composite that no id holds may be a copy, part by part, of one that an id does. */
static bool step_into_original(Salvager *salvager, Query *query, const Inst *position)
{
    PartPlace place;
    if (!place_of_value(&salvager->places, query->value, &place))
        return false;
    const Inst *type = place.whole->type;
    for (uint32_t i = 0; type && i < place.depth; i++)
        type = part_type(type, place.indexes[i]);
    if (!type || !types_match_logically(type, query->value->type))
        return false;
    Query original = {.value = place.whole, .depth = place.depth};
    for (uint32_t i = 0; i < place.depth; i++)
        original.indexes[place.depth - 1 - i] = place.indexes[i];
    while (original.depth && step_into_extract(salvager, &original, position))
        continue;
    if (original.depth || !is_available(salvager, original.value, position))
        return false;
    *query = original;
    return true;
}

static bool step(Salvager *salvager, Query *query, const Inst *position)
{
    Inst *value = query->value;
    switch (value->op) {
    case SpvOpBitcast:
        if (!query->depth || !step_into_extract(salvager, query, position))
            query->value = arg(value, 0);
        return true;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        query->value = arg(value, 0);
        return true;
    case SpvOpCompositeExtract:
        query->value = arg(value, 0);
        return push_indexes(query, value);
    case SpvOpCompositeInsert:
        return step_into_insert(query, value);
    case SpvOpCompositeConstruct:
        return query->depth ? step_into_construct(query, value) : step_into_original(salvager, query, position);
    case SpvOpVectorShuffle:
        return query->depth && step_into_shuffle(query, value);
    default:
        query->value =
            query->depth ? constant_part(salvager->info->module, value, query->indexes[query->depth - 1]) : NULL;
        query->depth -= query->value != NULL;
        return query->value != NULL;
    }
}

/* RenderDoc shows an input only once it is loaded, so that is better than its address. */
static Inst *find_load(Salvager *salvager, const Inst *variable, const Inst *position)
{
    uint32_t searched = 0;
    for (const Operand *use = variable->uses; use && searched < MOST_USES_SEARCHED; use = use->next_use, searched++) {
        Inst *user = use->user;
        if (user->op == SpvOpLoad && !(user->flags & INST_NARROWED) && is_available(salvager, user, position))
            return user;
    }
    return NULL;
}

static Salvaged salvage_from_memory(Salvager *salvager, Inst *value, const Query *query, const Inst *position)
{
    uint32_t indexes[PATH_ROOM];
    for (uint32_t i = 0; i < query->depth; i++)
        indexes[i] = query->indexes[query->depth - 1 - i];
    Inst *pointer = read_only_source(&salvager->read_only, value, (IndexPath){indexes, query->depth}, position->block);
    Inst *load = pointer && is_variable(pointer) ? find_load(salvager, pointer, position) : NULL;
    if (load)
        return (Salvaged){.value = load};
    return pointer && is_available(salvager, pointer, position) ? (Salvaged){.value = pointer, .is_address = true}
                                                                : (Salvaged){0};
}

Salvaged salvage(Salvager *salvager, Inst *value, IndexPath path, const Inst *position)
{
    Query query;
    query.value = value;
    query.depth = path.depth;
    for (uint32_t i = 0; i < path.depth; i++)
        query.indexes[path.depth - 1 - i] = path.indexes[i];

    for (uint32_t steps = 0; steps < MOST_STEPS; steps++) {
        value = query.value = query.value ? trusted_value(query.value) : NULL;
        if (!value)
            break;
        if (!query.depth && is_available(salvager, value, position))
            return (Salvaged){.value = value};
        bool is_whole = !query.depth;
        bool is_opaque = !can_look_through(value) && !(value->flags & INST_PLAIN);
        if (is_opaque ? step_into_extract(salvager, &query, position) : step(salvager, &query, position))
            continue;
        bool may_be_copy = value->op == SpvOpLoad || (value->op == SpvOpCompositeConstruct && is_whole);
        Salvaged found = may_be_copy ? salvage_from_memory(salvager, value, &query, position) : (Salvaged){0};
        found.composed = !found.value && !is_opaque && value->op != SpvOpUndef && part_count(value->type);
        return found;
    }
    return (Salvaged){0};
}
