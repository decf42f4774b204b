#include "spirv/binary/phi_order.h"

#include "spirv/ir/cfg.h"

typedef struct PhiNode {
    Inst *phi;
    VEC(Operand *) readers;
    uint32_t next_reader;
    bool is_visited;
    bool is_placed;
} PhiNode;

typedef struct Sorter {
    Module *module;
    PhiNode *nodes;
    uint32_t count;
    Table places; /* by id */
} Sorter;

static bool reads_sibling(const Operand *operand)
{
    return operand->def->op == SpvOpPhi && operand->def != operand->user && operand->def->block == operand->user->block;
}

static bool any_reads_sibling(const Block *block)
{
    for_each_phi(phi, block) {
        for_each_operand(operand, phi) {
            if (reads_sibling(operand))
                return true;
        }
    }
    return false;
}

static PhiNode *node_of(const Sorter *sorter, const Inst *phi)
{
    Probe probe = table_probe(hash_mix(0, phi->id));
    for (;;) {
        PhiNode *node = &sorter->nodes[table_next(&sorter->places, &probe) - 1];
        if (node->phi == phi)
            return node;
    }
}

static void read_a_copy(Module *module, Operand *operand)
{
    Inst *reader = operand->user;
    Inst *value = operand->def;
    Block *pred = predecessor(reader->block, operand_index(operand));
    Inst *branch = terminator(pred);
    Inst *copy = ir_make(module, SpvOpCopyObject, value->type, ARGS(ID(value)));
    copy->decorations = value->decorations;
    copy->block = pred;
    copy->location = branch->location;
    copy->records = branch->records;
    branch->records = NULL;
    list_insert(&pred->body, branch, copy);
    for_each_succ(succ, pred) {
        if (succ->block == reader->block)
            ir_set_operand(&reader->operands[succ->slot], copy);
    }
}

static void place_after_readers(const Sorter *sorter, PhiNode *root, PhiNode **stack)
{
    uint32_t depth = 0;
    stack[depth++] = root;
    root->is_visited = true;
    while (depth) {
        PhiNode *node = stack[depth - 1];
        if (node->next_reader == node->readers.count) {
            list_insert(&node->phi->block->phis, NULL, node->phi);
            node->is_placed = true;
            depth--;
            continue;
        }
        Operand *operand = node->readers.items[node->next_reader++];
        PhiNode *reader = node_of(sorter, operand->user);
        if (!reader->is_visited) {
            reader->is_visited = true;
            stack[depth++] = reader;
        } else if (!reader->is_placed && reads_sibling(operand)) {
            read_a_copy(sorter->module, operand);
        }
    }
}

static void order_block(Module *module, Block *block)
{
    Arena *scratch = module->scratch;
    ArenaMark mark = arena_mark(scratch);
    Sorter sorter = {.module = module};
    for_each_phi(phi, block)
        table_add(scratch, &sorter.places, hash_mix(0, phi->id), ++sorter.count);
    PhiNode *next = sorter.nodes = NEW_ARRAY(scratch, PhiNode, sorter.count);
    for_each_phi(phi, block)
        (next++)->phi = phi;
    for_each_phi(phi, block) {
        for_each_operand(operand, phi) {
            PhiNode *read = reads_sibling(operand) ? node_of(&sorter, operand->def) : NULL;
            if (read)
                vec_push(scratch, read->readers, operand);
        }
    }
    block->phis = (InstList){0};
    PhiNode **stack = NEW_ARRAY(scratch, PhiNode *, sorter.count);
    for (uint32_t i = 0; i < sorter.count; i++) {
        if (!sorter.nodes[i].is_visited)
            place_after_readers(&sorter, &sorter.nodes[i], stack);
    }
    arena_rewind(scratch, mark);
}

void order_phis(Function *function)
{
    for_each_block(block, function) {
        if (any_reads_sibling(block))
            order_block(function->module, block);
    }
}
