/* Rules that find transpositions, and remove them. */
#include "opt/rules/lanes.h"

enum {
    MOST_ROWS = 4,
};

/* Front ends transpose a matrix component by component when its layout in memory is the other one. */
static bool construct_from_rows(Simplifier *simplifier, Inst *matrix)
{
    Module *module = simplifier->module;
    if (matrix->type->op != SpvOpTypeMatrix)
        return false;
    Inst *column_type = arg(matrix->type, 0);
    uint32_t row_count = component_count(column_type);
    SmallSet kept = {0};
    SmallSet freed;
    find_freed(matrix, &kept, &freed);
    if (row_count > MOST_ROWS || !is_number_type(column_type) || freed.count <= matrix->count)
        return false;

    Inst *row_type = type_vector(module, component_type(column_type), matrix->count);
    VectorRecipe rows[MOST_ROWS];
    uint32_t cost = 2;
    for (uint32_t row = 0; row < row_count; row++) {
        rows[row].type = row_type;
        for (uint32_t column = 0; column < matrix->count; column++)
            rows[row].lanes[column] = trace_lane(module, arg(matrix, column), row, NULL);
        choose_assembly(simplifier, &rows[row], matrix);
        cost += rows[row].cost;
        set_add_all(&kept, &rows[row].kept);
    }
    if (find_freed(matrix, &kept, &freed) <= cost || !pass_step(simplifier->pass))
        return false;

    Arg parts[MOST_ROWS];
    for (uint32_t row = 0; row < row_count; row++)
        parts[row] = ID(assemble(simplifier, &rows[row], matrix, false));
    Inst *type = intern(module, SpvOpTypeMatrix, NULL, ARGS(ID(row_type), LITERAL(row_count)));
    Inst *transposed = add_helper(simplifier, matrix, SpvOpCompositeConstruct, type, (Args){parts, row_count});
    commit_new(simplifier, matrix, SpvOpTranspose, ARGS(ID(transposed)));
    return true;
}

static bool cancel_transposes(Simplifier *simplifier, Inst *transpose)
{
    const Inst *inner = arg(transpose, 0);
    return inner->op == SpvOpTranspose && arg(inner, 0)->type == transpose->type &&
           replace_with_value(simplifier, transpose, arg(inner, 0));
}

/* A product with a transposed matrix is the product from the other side. */
static bool multiply_from_other_side(Simplifier *simplifier, Inst *product)
{
    bool matrix_first = product->op == SpvOpMatrixTimesVector;
    const Inst *matrix = arg(product, !matrix_first);
    if (matrix->op != SpvOpTranspose || holds_variable(matrix) ||
        !(float_freedoms(&simplifier->floats, product) & FLOAT_REASSOCIATE))
        return false;
    Arg original = ID(arg(matrix, 0));
    Arg vector = ID(arg(product, matrix_first));
    return matrix_first ? replace_with_new(simplifier, product, SpvOpVectorTimesMatrix, ARGS(vector, original))
                        : replace_with_new(simplifier, product, SpvOpMatrixTimesVector, ARGS(original, vector));
}

/* The product of two transposed matrices is the transposed product, in the other order. */
static bool transpose_product(Simplifier *simplifier, Inst *product)
{
    const Inst *left = arg(product, 0);
    const Inst *right = arg(product, 1);
    const Inst *shape = product->type;
    bool is_square = shape->op == SpvOpTypeMatrix && part_count(shape) == part_count(arg(shape, 0));
    if (left->op != SpvOpTranspose || right->op != SpvOpTranspose || !has_one_use(left) || !has_one_use(right) ||
        !is_square || !(float_freedoms(&simplifier->floats, product) & FLOAT_REASSOCIATE) ||
        !pass_step(simplifier->pass))
        return false;
    Inst *swapped =
        add_helper(simplifier, product, product->op, product->type, ARGS(ID(arg(right, 0)), ID(arg(left, 0))));
    commit_new(simplifier, product, SpvOpTranspose, ARGS(ID(swapped)));
    return true;
}

const Rule matrix_rules[] = {
    REWRITE(SpvOpCompositeConstruct, construct_from_rows),
    REWRITE(SpvOpTranspose, cancel_transposes),
    REWRITE(SpvOpMatrixTimesVector, multiply_from_other_side),
    REWRITE(SpvOpVectorTimesMatrix, multiply_from_other_side),
    REWRITE(SpvOpMatrixTimesMatrix, transpose_product),
    {0},
};
