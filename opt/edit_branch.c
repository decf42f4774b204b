#include "opt/edit_branch.h"

#include "opt/edit.h"

void edit_invert_branch(Pass *pass, Inst *branch, Inst *opposite)
{
    Block *block = branch->block;
    edit_set_operand(pass, &branch->operands[0], opposite);
    bool has_weights = branch->count == 3;
    if (has_weights) {
        uint32_t weight = literal(branch, 1);
        branch->operands[1].literal = literal(branch, 2);
        branch->operands[2].literal = weight;
    }
    Edge *edges = block->succs.items;
    Edge first = edges[0];
    edges[0] = edges[1];
    edges[1] = first;
    for (uint32_t slot = 0; slot < 2; slot++)
        edges[slot].block->preds.items[edges[slot].slot].slot = slot;
    block->function->analyzed = false;
}
