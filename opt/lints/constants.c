/* Constant indexes that are out of range, and divisions by constant zero.
 *
 * Front ends reject the literal cases, so this also follows a constant through a variable that is assigned once, and
 * into a function that it is passed to. It does so only within a block, and only into a function's first block, where
 * no test of the value can stand in between. A spec constant's default is not its value. */
#include "opt/analysis/pointers.h"
#include "opt/lints/linter.h"
#include "spirv/ir/types.h"

#include <inttypes.h>

enum {
    MOST_COPIES = 8,
};

typedef struct Known {
    const Inst *constant; /* NULL if the value is not known */
    Inst *call;           /* that passes it, or NULL */
} Known;

/* The worst that any call passes to one parameter. */
typedef struct Passed {
    Known zero;
    Known largest; /* as an unsigned number, which makes a negative one large */
} Passed;

typedef struct Checker {
    Linter *linter;
    IdMap passed;
} Checker;

/* What `reader` finds at `pointer`: a value, the pointer itself if it is a parameter that stays as it came, or NULL. */
static const Inst *contents(const Linter *linter, const Inst *pointer, const Inst *reader)
{
    bool is_local = pointer->op == SpvOpVariable || pointer->op == SpvOpFunctionParameter;
    if (!is_local || storage_class(pointer) != SpvStorageClassFunction)
        return NULL;
    if (!is_written(linter, pointer))
        return pointer->op == SpvOpFunctionParameter ? pointer : NULL;
    const Usage *usage = usage_of(linter, pointer);
    const Inst *store = usage->last_write;
    if (usage->writes != 1 || !store || store->op != SpvOpStore || arg(store, 0) != pointer)
        return NULL;
    return store->block == reader->block && store->word_offset < reader->word_offset ? arg(store, 1) : NULL;
}

/* The constant or parameter that `value` is a copy of, or NULL. */
static const Inst *origin_of(const Linter *linter, const Inst *value, const Block *block)
{
    for (uint32_t i = 0; value && i < MOST_COPIES; i++) {
        if (is_constant(value) || value->op == SpvOpFunctionParameter)
            return value;
        if (value->block != block)
            return NULL;
        if (value->op == SpvOpLoad)
            value = contents(linter, arg(value, 0), value);
        else
            value = value->op == SpvOpCopyObject ? arg(value, 0) : NULL;
    }
    return NULL;
}

static bool is_zero(const Inst *scalar)
{
    uint64_t bits;
    if (!constant_bits(scalar, &bits))
        return scalar->op == SpvOpConstantNull;
    if (scalar->type->op == SpvOpTypeFloat)
        bits &= ~((uint64_t)1 << ((scalar_width(scalar->type) - 1) & 63));
    return bits == 0;
}

static bool has_zero(const Inst *constant)
{
    if (constant->op != SpvOpConstantComposite)
        return is_zero(constant);
    for_each_operand(part, constant) {
        if (is_zero(part->def))
            return true;
    }
    return false;
}

static uint64_t bits_of(const Inst *constant)
{
    uint64_t bits;
    return constant && constant_bits(constant, &bits) ? bits : 0;
}

static const Passed *passed_to(Checker *checker, const Inst *parameter)
{
    Linter *linter = checker->linter;
    Passed *passed = map_get(&checker->passed, parameter);
    if (passed)
        return passed;
    passed = NEW(linter->arena, Passed);
    map_set(linter->arena, &checker->passed, parameter, passed);
    for_each(Inst, call, routine_of(linter, parameter->block->function)->calls) {
        const Inst *value = argument_for(linter, call, parameter)->def;
        value = origin_of(linter, is_pointer_type(value->type) ? contents(linter, value, call) : value, call->block);
        if (!value || !is_constant(value))
            continue;
        if (!passed->zero.constant && has_zero(value))
            passed->zero = (Known){value, call};
        if (bits_of(value) > bits_of(passed->largest.constant))
            passed->largest = (Known){value, call};
    }
    return passed;
}

static Passed values_of(Checker *checker, const Inst *user, uint32_t operand)
{
    const Inst *origin = origin_of(checker->linter, arg(user, operand), user->block);
    if (origin && is_constant(origin))
        return (Passed){.zero.constant = has_zero(origin) ? origin : NULL, .largest.constant = origin};
    return origin && user->block->index == 0 ? *passed_to(checker, origin) : (Passed){0};
}

static Insts calls_of(Known *known)
{
    return (Insts){&known->call, known->call != NULL, 0};
}

static void note_call(Report *found, Known known)
{
    if (known.call)
        report_note(found, known.call, "%s passes that value here", function_name(found->linter, known.call));
}

static void check_division(Checker *checker, const Inst *division)
{
    Linter *linter = checker->linter;
    Known zero = values_of(checker, division, 1).zero;
    if (!zero.constant)
        return;
    Report found = report(linter, LINT_DIVISION_BY_ZERO, division, calls_of(&zero), "%s divides by zero",
                          function_name(linter, division));
    note_call(&found, zero);
}

static int64_t signed_value(const Inst *constant)
{
    uint64_t sign = (uint64_t)1 << ((scalar_width(constant->type) - 1) & 63);
    return (int64_t)((bits_of(constant) ^ sign) - sign);
}

static void check_index(Checker *checker, const Inst *user, uint32_t operand, const Inst *type)
{
    Linter *linter = checker->linter;
    Known index = values_of(checker, user, operand).largest;
    uint32_t count = part_count(type);
    if (!count || bits_of(index.constant) < count || index.constant->type->op != SpvOpTypeInt ||
        !may_report(linter, LINT_INDEX_OUT_OF_RANGE))
        return;
    Inst *indexed = arg(user, 0)->op == SpvOpLoad ? arg(arg(user, 0), 0) : arg(user, 0);
    Report found = report(linter, LINT_INDEX_OUT_OF_RANGE, user, calls_of(&index),
                          "%s indexes %s with %" PRId64 ", outside the range 0 to %u", function_name(linter, user),
                          name_of(linter, pointer_root(indexed)), signed_value(index.constant), count - 1);
    note_call(&found, index);
}

static void check_indexing(Checker *checker, const Inst *inst)
{
    if (!is_access_chain(inst)) {
        if (arg(inst, 0)->type)
            check_index(checker, inst, inst->count - 1, arg(inst, 0)->type);
        return;
    }
    const Inst *type = pointee_type(arg(inst, 0));
    for (uint32_t i = 1; type && i < inst->count; i++) {
        uint32_t member = 0;
        if (type->op == SpvOpTypeStruct)
            constant_index(arg(inst, i), &member);
        else
            check_index(checker, inst, i, type);
        type = part_type(type, member);
    }
}

void check_constants(Linter *linter)
{
    Checker checker = {.linter = linter};
    for_each(Inst, indexing, linter->indexings) {
        if (may_report(linter, LINT_INDEX_OUT_OF_RANGE))
            check_indexing(&checker, indexing);
    }
    for_each(Inst, division, linter->divisions) {
        if (may_report(linter, LINT_DIVISION_BY_ZERO))
            check_division(&checker, division);
    }
}
