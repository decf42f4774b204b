/* Folds the instructions that only rearrange constants, whatever their types. */
#include "opt/fold/evaluation.h"

/* Each insertion makes a whole new constant, so filling a large array that way would cost its length squared. */
enum {
    MOST_PARTS_COPIED = 64,
    DEEPEST_COPY = 8,
};

/* The part, unless it is missing or undefined. */
static Inst *known_part(Module *module, const Inst *constant, uint32_t index)
{
    Inst *part = constant ? constant_part(module, constant, index) : NULL;
    return part && is_constant(part) ? part : NULL;
}

/* One spelling for each scalar, vector and matrix, so that equal values are the same instruction. The others are
 * OpConstantNull, and a constant that is listed among the globals for the sake of its decorations. */
static Inst *spelled_out(Module *module, Inst *constant)
{
    Lanes lanes;
    if ((constant->op != SpvOpConstantNull && constant->flags & INST_SHARED) ||
        !lanes_of_constant(module, &lanes, constant))
        return constant;
    Inst *spelled = lanes_to_constant(module, &lanes, constant->type);
    return spelled ? spelled : constant;
}

static Inst *compose(Module *module, Inst *type, Arg *parts, uint32_t count)
{
    if (!count || count != part_count(type))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i].def || parts[i].def->type != part_type(type, i))
            return NULL;
        parts[i].def = spelled_out(module, parts[i].def);
    }
    return intern(module, SpvOpConstantComposite, type, (Args){parts, count});
}

static Inst *construct(Pass *pass, Inst *type, Args args)
{
    ArenaMark mark = arena_mark(pass->scratch);
    ArgVec parts = {0};
    for (uint32_t i = 0; i < args.count; i++) {
        Inst *value = args.items[i].def;
        bool is_spliced = type->op == SpvOpTypeVector && value->type->op == SpvOpTypeVector;
        uint32_t count = is_spliced && part_count(value->type) <= MOST_LANES ? part_count(value->type) : 1;
        for (uint32_t j = 0; j < count; j++)
            vec_push(pass->scratch, parts, ID(is_spliced ? constant_part(pass->module, value, j) : value));
    }
    Inst *result = compose(pass->module, type, parts.items, parts.count);
    arena_rewind(pass->scratch, mark);
    return result;
}

static Inst *extract(Module *module, Args args)
{
    Inst *value = args.items[0].def;
    for (uint32_t i = 1; i < args.count; i++)
        value = known_part(module, value, args.items[i].literal);
    return value;
}

static Inst *with_part(Module *module, const Inst *whole, uint32_t index, Inst *part)
{
    uint32_t count = part_count(whole->type);
    if (index >= count || count > MOST_PARTS_COPIED)
        return NULL;
    Arg parts[MOST_PARTS_COPIED];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ID(i == index ? part : constant_part(module, whole, i));
    return compose(module, whole->type, parts, count);
}

static Inst *insert(Module *module, Args args)
{
    if (args.count < 2 || args.count - 2 > DEEPEST_COPY)
        return NULL;
    const Arg *path = args.items + 2;
    uint32_t depth = args.count - 2;
    const Inst *wholes[DEEPEST_COPY];
    for (uint32_t i = 0; i < depth; i++) {
        wholes[i] = i ? known_part(module, wholes[i - 1], path[i - 1].literal) : args.items[1].def;
        if (!wholes[i])
            return NULL;
    }
    Inst *value = args.items[0].def;
    while (value && depth--)
        value = with_part(module, wholes[depth], path[depth].literal, value);
    return value;
}

static Inst *shuffle(Module *module, Inst *type, Args args)
{
    if (args.count < 2 || args.count - 2 > MOST_LANES)
        return NULL;
    const Inst *first = args.items[0].def, *second = args.items[1].def;
    uint32_t first_count = part_count(first->type);
    Arg parts[MOST_LANES];
    for (uint32_t i = 2; i < args.count; i++) {
        uint32_t index = args.items[i].literal;
        parts[i - 2] = ID(index < first_count ? known_part(module, first, index)
                                              : known_part(module, second, index - first_count));
    }
    return compose(module, type, parts, args.count - 2);
}

static Inst *choose(Module *module, Inst *type, const Inst *condition, Inst *if_true, Inst *if_false)
{
    Lanes truths;
    if (!lanes_of_constant(module, &truths, condition))
        return NULL;
    if (truths.count == 1)
        return truths.bits[0] ? if_true : if_false;
    Arg parts[MOST_LANES];
    for (uint32_t i = 0; i < truths.count; i++)
        parts[i] = ID(known_part(module, truths.bits[i] ? if_true : if_false, i));
    return compose(module, type, parts, truths.count);
}

/* `budget` counts the parts that may still be copied, and so bounds the depth as well. */
static Inst *copy_logically(Module *module, Inst *type, Inst *value, uint32_t *budget) // NOLINT(misc-no-recursion)
{
    if (!value || value->type == type)
        return value;
    uint32_t count = part_count(type);
    if (!count || count > MOST_PARTS_COPIED || count > *budget)
        return NULL;
    *budget -= count;
    Arg parts[MOST_PARTS_COPIED];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ID(copy_logically(module, part_type(type, i), known_part(module, value, i), budget));
    return compose(module, type, parts, count);
}

bool fold_rearrangement(Pass *pass, uint32_t op, Inst *type, Args args, Inst **result)
{
    Module *module = pass->module;
    const Arg *in = args.items;
    uint32_t index = 0, budget = 2 * MOST_PARTS_COPIED;
    Inst *value = NULL;
    switch (op) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        value = copy_logically(module, type, in[0].def, &budget);
        break;
    case SpvOpCompositeConstruct:
        value = construct(pass, type, args);
        break;
    case SpvOpCompositeExtract:
        value = extract(module, args);
        break;
    case SpvOpCompositeInsert:
        value = insert(module, args);
        break;
    case SpvOpVectorShuffle:
        value = shuffle(module, type, args);
        break;
    case SpvOpVectorExtractDynamic:
        if (args.count == 2 && constant_index(in[1].def, &index))
            value = known_part(module, in[0].def, index);
        break;
    case SpvOpVectorInsertDynamic:
        if (args.count == 3 && constant_index(in[2].def, &index))
            value = with_part(module, in[0].def, index, in[1].def);
        break;
    case SpvOpSelect:
        if (args.count == 3)
            value = choose(module, type, in[0].def, in[1].def, in[2].def);
        break;
    default:
        return false;
    }
    *result = value && value->type == type ? spelled_out(module, value) : NULL;
    return true;
}
