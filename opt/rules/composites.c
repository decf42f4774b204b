/* Rules that take structs, arrays and matrices apart and put them together, and extracts from vectors too. */
#include "opt/edit/edit.h"
#include "opt/rules/lanes.h"

enum {
    DEEPEST_PART = 16,
    LONGEST_SEARCH = 256,
    MOST_PARTS_GATHERED = 64,
    MOST_USES_CHECKED = 16,
};

/* A part of a value. The indexes end at the end of the array, so that outer ones can be put in front. */
typedef struct Part {
    Inst *whole;
    uint32_t depth;
    Arg room[1 + DEEPEST_PART];
} Part;

static Arg *indexes(Part *part)
{
    return part->room + COUNT_OF(part->room) - part->depth;
}

/* Makes `part` relative to what `extract` reads. */
static bool enter_extract(Part *part, const Inst *extract)
{
    if (part->depth + extract->count - 1 > DEEPEST_PART)
        return false;
    part->depth += extract->count - 1;
    for (uint32_t i = 1; i < extract->count; i++)
        indexes(part)[i - 1] = LITERAL(literal(extract, i));
    part->whole = arg(extract, 0);
    return true;
}

static bool enter_insert(Part *part, const Inst *insert)
{
    uint32_t depth = insert->count - 2;
    for (uint32_t i = 0; i < depth && i < part->depth; i++) {
        if (literal(insert, 2 + i) != indexes(part)[i].literal) {
            part->whole = arg(insert, 1);
            return true;
        }
    }
    if (depth > part->depth)
        return false;
    part->whole = arg(insert, 0);
    part->depth -= depth;
    return true;
}

static bool enter_vector(Module *module, Part *part)
{
    Lane lane = trace_lane(module, part->whole, indexes(part)->literal, NULL);
    if (lane.vector == part->whole || (lane.vector && !lane.scalar && holds_variable(part->whole)))
        return false;
    if (lane.scalar || !lane.vector) {
        part->whole = lane.scalar ? lane.scalar : constant_undef(module, component_type(part->whole->type));
        part->depth = 0;
    } else {
        part->whole = lane.vector;
        indexes(part)->literal = lane.index;
    }
    return true;
}

/* Moves to an earlier value that has the same part. */
static bool step_back(Module *module, Part *part, const Inst *type)
{
    Inst *whole = part->whole;
    uint32_t index = indexes(part)->literal;
    if (index >= part_count(whole->type))
        return false;
    if (whole->type->op == SpvOpTypeVector && whole->op != SpvOpSpecConstantComposite)
        return is_number_type(whole->type) && enter_vector(module, part);
    if (whole->op == SpvOpCompositeInsert)
        return enter_insert(part, whole);
    if (whole->op == SpvOpCopyLogical && !is_aggregate_type(type)) {
        part->whole = arg(whole, 0);
        return true;
    }
    bool lists_parts = whole->op == SpvOpCompositeConstruct || whole->op == SpvOpSpecConstantComposite;
    Inst *inner = lists_parts ? arg(whole, index) : constant_part(module, whole, index);
    if (inner) {
        part->whole = inner;
        part->depth--;
    }
    return inner;
}

/* Finds the earliest place that has what `extract` would read from `whole`. A search that is cut short finds nothing,
 * or else the next would go on from there, at a cost that grows with the square of a chain. */
static bool find_part(Module *module, Part *part, const Inst *extract, Inst *whole)
{
    part->depth = 0;
    if (!enter_extract(part, extract))
        return false;
    part->whole = whole;
    for (uint32_t steps = 0; part->depth && step_back(module, part, extract->type); steps++) {
        if (steps == LONGEST_SEARCH)
            return false;
    }
    return part->depth || part->whole->type == extract->type;
}

static bool replace_with_part(Simplifier *simplifier, Inst *old, Part *part)
{
    if (!part->depth)
        return replace_with_value(simplifier, old, part->whole);
    indexes(part)[-1] = ID(part->whole);
    return replace_with_new(simplifier, old, SpvOpCompositeExtract, (Args){indexes(part) - 1, 1 + part->depth});
}

static bool feeds_only_a_composite(const Inst *inst)
{
    const Inst *user = inst->uses->user;
    return has_one_use(inst) && (user->op == SpvOpCompositeConstruct || user->op == SpvOpCompositeInsert);
}

static bool forward_extract(Simplifier *simplifier, Inst *extract)
{
    Inst *whole = arg(extract, 0);
    Part part;
    if (!find_part(simplifier->module, &part, extract, whole))
        return false;
    if (part.whole == whole && !(whole->op == SpvOpCompositeExtract && has_one_use(whole) && !holds_variable(whole) &&
                                 enter_extract(&part, whole)))
        return false;
    /* The user may be able to take several parts at once from where they are now. */
    bool is_known = part.whole->flags & INST_PLAIN;
    if (!is_known && feeds_only_a_composite(extract) && postpone(simplifier, extract))
        return true;
    return replace_with_part(simplifier, extract, &part);
}

static bool is_only_taken_apart(const Inst *value)
{
    uint32_t checked = 0;
    for_each_use(use, value) {
        if (use->user->op != SpvOpCompositeExtract || ++checked > MOST_USES_CHECKED)
            return false;
    }
    return true;
}

static bool extract_before_phi(Simplifier *simplifier, Inst *extract)
{
    Inst *phi = arg(extract, 0);
    if (phi->op != SpvOpPhi || holds_variable(phi) || phi->count > MOST_PARTS_GATHERED ||
        !is_number_type(extract->type) || !is_only_taken_apart(phi))
        return false;
    Inst *values[MOST_PARTS_GATHERED];
    for (uint32_t i = 0; i < phi->count; i++) {
        Part part;
        if (!find_part(simplifier->module, &part, extract, arg(phi, i)) || part.depth)
            return false;
        values[i] = part.whole;
    }
    if (!pass_step(simplifier->pass))
        return false;
    Inst *narrow = edit_add_phi(simplifier->pass, phi->block, extract->type);
    edit_inherit_decoration(simplifier->pass, narrow, phi, SpvDecorationRelaxedPrecision);
    for (uint32_t i = 0; i < phi->count; i++)
        edit_set_operand(simplifier->pass, &narrow->operands[i], values[i]);
    look_at(simplifier, narrow);
    commit_value(simplifier, extract, narrow);
    return true;
}

static bool same_literals(const Inst *a, uint32_t a_first, const Inst *b, uint32_t b_first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (literal(a, a_first + i) != literal(b, b_first + i))
            return false;
    }
    return true;
}

static bool drop_idle_insert(Simplifier *simplifier, Inst *insert)
{
    const Inst *object = arg(insert, 0);
    bool puts_back = object->op == SpvOpCompositeExtract && arg(object, 0) == arg(insert, 1) &&
                     object->count + 1 == insert->count && same_literals(object, 1, insert, 2, object->count - 1);
    return (puts_back || object->op == SpvOpUndef) && replace_with_value(simplifier, insert, arg(insert, 1));
}

static bool skip_overwritten_insert(Simplifier *simplifier, Inst *insert)
{
    const Inst *earlier = arg(insert, 1);
    if (earlier->op != SpvOpCompositeInsert || earlier->count < insert->count ||
        !same_literals(earlier, 2, insert, 2, insert->count - 2))
        return false;
    Args args = gather_operands(simplifier, insert);
    simplifier->args.items[1] = ID(arg(earlier, 1));
    return replace_with_new(simplifier, insert, SpvOpCompositeInsert, args);
}

/* A chain of inserts that sets every part, or that starts from known parts, is a construct. */
static bool construct_from_inserts(Simplifier *simplifier, Inst *last)
{
    uint32_t count = part_count(last->type);
    bool continues = has_one_use(last) && last->uses->user->op == SpvOpCompositeInsert &&
                     last->uses->user->count == 3 && operand_index(last->uses) == 1;
    if (last->type->op == SpvOpTypeVector || !count || count > MOST_PARTS_GATHERED || last->count != 3 || continues)
        return false;
    Arg parts[MOST_PARTS_GATHERED] = {0};
    Inst *base = last;
    for (uint32_t steps = 0; base->op == SpvOpCompositeInsert && base->count == 3 && steps < LONGEST_SEARCH; steps++) {
        if (!parts[literal(base, 2)].def)
            parts[literal(base, 2)] = ID(arg(base, 0));
        base = arg(base, 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i].def)
            parts[i] =
                ID(base->op == SpvOpCompositeConstruct ? arg(base, i) : constant_part(simplifier->module, base, i));
        if (!parts[i].def || (parts[i].def->flags & INST_PLAIN && type_is_opaque(parts[i].def->type)))
            return false;
    }
    bool drops_operand = !(arg(last, 1)->flags & INST_PLAIN);
    return drops_operand && replace_with_new(simplifier, last, SpvOpCompositeConstruct, (Args){parts, count});
}

/* The extract that `part` is, or is a logical copy of. */
static const Inst *as_extract(const Inst *part)
{
    part = part->op == SpvOpCopyLogical ? arg(part, 0) : part;
    return part->op == SpvOpCompositeExtract ? part : NULL;
}

/* A construct of all the parts of one value, in order, is that value. */
static bool reuse_whole(Simplifier *simplifier, Inst *construct)
{
    const Inst *first = construct->count ? as_extract(arg(construct, 0)) : NULL;
    if (!first)
        return false;
    uint32_t last = first->count - 1;
    for (uint32_t i = 0; i < construct->count; i++) {
        const Inst *extract = as_extract(arg(construct, i));
        if (!extract || extract->count != first->count || arg(extract, 0) != arg(first, 0) ||
            literal(extract, last) != i || !same_literals(extract, 1, first, 1, last - 1))
            return false;
    }
    Inst *whole = arg(first, 0);
    Inst *type = whole->type;
    for (uint32_t i = 1; type && i < last; i++)
        type = part_type(type, literal(first, i));
    if (!type || !part_count(type))
        return false;
    if (type != construct->type)
        return last == 1 && simplifier->module->version >= SPIRV_VERSION(1, 4) &&
               types_match_logically(type, construct->type) &&
               replace_with_new(simplifier, construct, SpvOpCopyLogical, ARGS(ID(whole)));
    if (last == 1)
        return replace_with_value(simplifier, construct, whole);
    return replace_with_new(simplifier, construct, SpvOpCompositeExtract,
                            (Args){gather_operands(simplifier, first).items, last});
}

const Rule composite_rules[] = {
    REWRITE(SpvOpCompositeExtract, forward_extract),
    REWRITE(SpvOpCompositeExtract, extract_before_phi),
    REWRITE(SpvOpCompositeInsert, drop_idle_insert),
    REWRITE(SpvOpCompositeInsert, skip_overwritten_insert),
    REWRITE(SpvOpCompositeInsert, construct_from_inserts),
    REWRITE(SpvOpCompositeConstruct, reuse_whole),
    {0},
};
