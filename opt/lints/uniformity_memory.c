/* What a read of an invocation's own memory depends on.
 *
 * A local variable, or what a parameter points at, gets a version for each write and each join, as in SSA form. So
 * does a global within the one function that writes it. Any other read of a global may see any write to it.
 * Parameters are taken not to alias. */
#include "opt/analysis/pointers.h"
#include "opt/lints/uniformity.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/reaching.h"
#include "spirv/ir/types.h"

#include <stdlib.h>

/* One part of one variable, while its versions are found. */
typedef struct Cell {
    Uniformity *analysis;
    Inst *root;
    uint32_t part;
    Uses accesses;
    Node *anything; /* of a global */
    Node *initial;
    Reaching *reaching;
} Cell;

/* The way from a variable to a pointer into it. */
typedef struct Route {
    uint32_t depth;
    uint32_t part; /* that the first index selects, or WHOLE */
} Route;

static Route route_to(const Inst *pointer)
{
    Route route = {0, WHOLE};
    for (; is_access_chain(pointer) || pointer->op == SpvOpCopyObject; pointer = arg(pointer, 0)) {
        if (pointer->count < 2)
            continue;
        const Inst *type = pointee_type(arg(pointer, 0));
        bool has_parts = type && (type->op == SpvOpTypeStruct || type->op == SpvOpTypeVector);
        route.depth += pointer->count - 1;
        if (!has_parts || !constant_index(arg(pointer, 1), &route.part) || route.part >= PART_LIMIT)
            route.part = WHOLE;
    }
    return route;
}

/* An array of outputs may be shared by the invocations of a mesh or tessellation control shader. */
bool is_own_memory(const Inst *root)
{
    if (root->op != SpvOpVariable && root->op != SpvOpFunctionParameter)
        return false;
    uint32_t storage = storage_class(root);
    const Inst *type = pointee_type(root);
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           (storage == SpvStorageClassOutput && type && type->op != SpvOpTypeArray);
}

Node *only_value_stored(Uniformity *analysis, Inst *pointer)
{
    const Inst *root = pointer_root(pointer);
    const Usage *usage = storage_class(pointer) == SpvStorageClassWorkgroup ? usage_of(analysis->linter, root) : NULL;
    const Inst *store = usage && usage->writes == 1 ? usage->last_write : NULL;
    return store && store->op == SpvOpStore ? value_at(analysis, arg(store, 1), WHOLE, store->block) : NULL;
}

Dependence *depend_on_memory(Uniformity *analysis, Node *node, Inst *reader, Inst *pointer, uint32_t part)
{
    Inst *root = pointer_root(pointer);
    Route route = route_to(pointer);
    Node *content = NULL;
    if (is_own_memory(root)) {
        content = node_for(analysis, NODE_READ, reader, root, route.depth ? route.part : part);
    } else if (uniform_in_memory(analysis->linter, pointer) < analysis->group) {
        content = node_for(analysis, NODE_FOREIGN, reader, root, route.depth ? route.part : part);
        content->is_source = true;
    } else if (analysis->uses_forms) {
        need(analysis, only_value_stored(analysis, pointer));
    }
    Dependence *dependence = depend(analysis, node, content);
    /* A parameter that points at own memory brings its address's divergence along with what it points at. */
    if (pointer != root || !is_own_memory(root))
        depend(analysis, node, value_at(analysis, pointer, WHOLE, reader->block));
    return !route.depth || (route.depth == 1 && route.part != WHOLE && part == WHOLE) ? dependence : NULL;
}

static int compare_accesses(const void *a, const void *b)
{
    const Operand *first = *(const Operand *const *)a;
    const Operand *second = *(const Operand *const *)b;
    if (first->user->block->index != second->user->block->index)
        return first->user->block->index < second->user->block->index ? -1 : 1;
    if (first->user->word_offset != second->user->word_offset)
        return first->user->word_offset < second->user->word_offset ? -1 : 1;
    return (int)operand_index(second) - (int)operand_index(first);
}

static void collect_accesses(Cell *cell)
{
    Uses *accesses = &cell->accesses;
    collect_pointer_uses(cell->analysis->arena, cell->root, accesses);
    uint32_t kept = 0;
    for_each(Operand, use, *accesses) {
        const Block *block = use->user->block;
        if (!block || derives_pointer(use) || !routine_of(cell->analysis->linter, block->function))
            continue;
        uint32_t part = route_to(use->def).part;
        if (part == cell->part || part == WHOLE || cell->part == WHOLE)
            accesses->items[kept++] = use;
    }
    accesses->count = kept;
    if (kept > 1)
        qsort(accesses->items, kept, sizeof(Operand *), compare_accesses);
}

static Node *write_node(const Cell *cell, const Operand *use)
{
    Node *write = node_for(cell->analysis, NODE_WRITE, use->user, cell->root, cell->part);
    write->block = use->user->block;
    return write;
}

/* Links the version that `use` writes to what goes into it. */
static Node *link_write(const Cell *cell, const Operand *use, Node *before)
{
    Uniformity *analysis = cell->analysis;
    Inst *writer = use->user;
    Node *write = write_node(cell, use);
    Route route = route_to(use->def);
    uint32_t part = route.depth ? WHOLE : cell->part;
    bool replaces = !route.depth || (route.depth == 1 && route.part == cell->part && cell->part != WHOLE);

    if (writer->op == SpvOpStore) {
        carry(depend(analysis, write, value_at(analysis, arg(writer, 1), part, writer->block)), replaces);
    } else if (writer->op == SpvOpCopyMemory) {
        carry(depend_on_memory(analysis, write, writer, arg(writer, 1), part), replaces);
    } else if (writer->op == SpvOpFunctionCall) {
        if (callee_of(analysis->linter, writer)->is_surveyed) {
            Node *output = node_for(analysis, NODE_POINTEE_OUT, parameter_for(analysis->linter, use), NULL, part);
            carry(depend(analysis, write, outcome_of(analysis, writer, output)), replaces);
        }
    } else {
        replaces &= writer->op == SpvOpExtInst;
        for_each_operand(operand, writer)
            depend(analysis, write, value_at(analysis, operand->def, WHOLE, writer->block));
    }
    if (!replaces) {
        depend(analysis, write, before);
        if (route.depth)
            depend(analysis, write, value_at(analysis, use->def, WHOLE, writer->block));
    }
    return write;
}

/* Handles one access, and returns the version after it. */
static Node *link_access(const Cell *cell, const Operand *use, Node *version)
{
    Uniformity *analysis = cell->analysis;
    Inst *user = use->user;
    Node *seen = version ? seen_from(analysis, version, version->block, user->block) : NULL;
    if (user->op != SpvOpStore)
        carry(depend(analysis, node_for(analysis, NODE_READ, user, cell->root, cell->part), seen), 1);
    if (!writes_through(analysis->linter, use))
        return version;
    Node *write = link_write(cell, use, seen);
    if (cell->anything) {
        Node *partial = node_for(analysis, NODE_PARTIAL_WRITE, user, cell->root, cell->part);
        depend(analysis, partial, control_at(analysis, user));
        carry(add_dependence(analysis, cell->anything, write, DEPENDENCE_TO_GLOBAL), cell->anything->ways + 1);
        add_dependence(analysis, cell->anything, partial, DEPENDENCE_TO_GLOBAL);
    }
    return write;
}

static Node *version_at_exit(const Cell *cell, const Block *block)
{
    const Reach *reach = reaching_at_exit(cell->reaching, block);
    return !reach ? cell->initial : reach->at_exit ? reach->at_exit : reach->at_entry;
}

static Node *version_at_entry(const Cell *cell, const Block *block)
{
    const Reach *reach = reaching_at_entry(cell->reaching, block);
    if (!reach)
        return cell->initial;
    return reach->block == block || !reach->at_exit ? reach->at_entry : reach->at_exit;
}

static void link_joins(const Cell *cell)
{
    Uniformity *analysis = cell->analysis;
    Reach *reaches = cell->reaching->reaches.items;
    Reach *end = reaches + cell->reaching->reaches.count;
    for (Reach *reach = reaches; reach != end; reach++) {
        if (reach->is_join) {
            Node *join = reach->at_entry = new_node(analysis, NODE_JOIN, cell->root);
            join->block = reach->block;
        }
    }
    for (const Reach *reach = reaches; reach != end; reach++) {
        if (!reach->is_join)
            continue;
        for (uint32_t i = 0; i < reach->block->preds.count; i++) {
            Node *version = version_at_exit(cell, predecessor(reach->block, i));
            if (version)
                carry(depend(analysis, reach->at_entry, seen_from(analysis, version, version->block, reach->block)),
                      i + 1);
        }
        depend(analysis, reach->at_entry, arrival_at(analysis, reach->block));
    }
}

static void link_returns(const Cell *cell, Function *function)
{
    Uniformity *analysis = cell->analysis;
    Node *output = node_for(analysis, NODE_POINTEE_OUT, cell->root, NULL, cell->part);
    const Node *last = NULL;
    bool may_differ = false;
    for_each_block(block, function) {
        if (!is_return(terminator(block)))
            continue;
        Node *version = version_at_exit(cell, block);
        carry(depend(analysis, output, seen_from(analysis, version, version->block, block)), output->ways + 1);
        may_differ |= (last && version != last) || (block->loop && version->block && inner_loop(version->block));
        last = version;
    }
    if (may_differ)
        depend(analysis, output, returns_apart(analysis, function));
}

static void place_versions(Cell *cell, Function *home)
{
    Uniformity *analysis = cell->analysis;
    Body *body = body_of(analysis, home);
    if (!body->reaching) {
        body->reaching = NEW(analysis->arena, Reaching);
        reaching_init(body->reaching, analysis->arena, home);
    }
    cell->reaching = body->reaching;
    reaching_reset(cell->reaching);
    for_each(Operand, use, cell->accesses) {
        if (writes_through(analysis->linter, use))
            reaching_define(cell->reaching, use->user->block, write_node(cell, use));
    }
    reaching_solve(cell->reaching);
    link_joins(cell);
}

/* The one function that writes a global, or NULL. */
static Function *only_writer(const Cell *cell)
{
    Function *writer = NULL;
    for_each(Operand, use, cell->accesses) {
        if (!writes_through(cell->analysis->linter, use))
            continue;
        if (writer && writer != use->user->block->function)
            return NULL;
        writer = use->user->block->function;
    }
    return writer;
}

void expand_variable(Uniformity *analysis, Inst *root, uint32_t part)
{
    Node *variable = node_for(analysis, NODE_VARIABLE, root, NULL, part);
    if (variable->is_expanded)
        return;
    variable->is_expanded = true;

    Cell cell = {.analysis = analysis, .root = root, .part = part};
    collect_accesses(&cell);
    Function *home = root->block ? root->block->function : only_writer(&cell);
    if (!root->block) {
        cell.anything = variable;
        cell.initial = home && routine_of(analysis->linter, home)->calls.count ? variable : NULL;
    } else if (root->op == SpvOpFunctionParameter) {
        cell.initial = node_for(analysis, NODE_POINTEE_IN, root, NULL, part);
    }
    if (home)
        place_versions(&cell, home);

    const Block *block = NULL;
    Node *version = NULL;
    for_each(Operand, use, cell.accesses) {
        if (use->user->block->function != home) {
            link_access(&cell, use, cell.anything);
            continue;
        }
        if (use->user->block != block) {
            block = use->user->block;
            version = version_at_entry(&cell, block);
        }
        version = link_access(&cell, use, version);
    }
    if (root->op == SpvOpFunctionParameter && is_written(analysis->linter, root))
        link_returns(&cell, home);
}
