#include "opt/edit/edit.h"

#include "debuginfo/debuginfo.h"

#include <assert.h>

Block *edit_add_block(Pass *pass, Function *function)
{
    Block *block = ir_new_block(pass->module);
    cfg_add_block(function, block);
    return block;
}

static Inst *swap_terminator(Pass *pass, Block *block, uint32_t op, Args args)
{
    Inst *old = terminator(block);
    Inst *inst = edit_insert(pass, old, op, NULL, args);
    ir_erase(pass->module, old, NULL);
    return inst;
}

Inst *edit_terminate(Pass *pass, Block *block, const Inst *near, uint32_t op, Args args)
{
    while (block->succs.count)
        cfg_disconnect(block, block->succs.count - 1);
    block->function->analyzed = false;
    if (terminator(block))
        return swap_terminator(pass, block, op, args);
    Inst *inst = ir_make(pass->module, op, NULL, args);
    inst->location = debug_without_line(pass->debug, near->location);
    ir_append(block, inst);
    return inst;
}

Block *edit_add_arm(Pass *pass, Block *header)
{
    Block *arm = edit_add_block(pass, header->function);
    Inst *branch = edit_terminate(pass, arm, terminator(header), SpvOpBranch, NO_ARGS);
    branch->location = terminator(header)->location;
    branch->word_offset = terminator(header)->word_offset;
    cfg_connect(header, arm);
    return arm;
}

void edit_make_conditional(Pass *pass, Block *block, Inst *condition)
{
    swap_terminator(pass, block, SpvOpBranchConditional, ARGS(ID(condition)));
}

static uint32_t extend_phis(Pass *pass, Block *block)
{
    for_each_phi(phi, block)
        ir_append_operand(pass->module, phi, ID(constant_undef(pass->module, phi->type)));
    return block->preds.count - 1;
}

uint32_t edit_connect(Pass *pass, Block *from, Block *to)
{
    cfg_connect(from, to);
    return extend_phis(pass, to);
}

uint32_t edit_redirect(Pass *pass, Block *from, uint32_t slot, Block *to)
{
    cfg_redirect(from, slot, to);
    return extend_phis(pass, to);
}

void edit_make_selection(Pass *pass, Block *header, Block *merge)
{
    Inst *merge_inst = ir_make(pass->module, SpvOpSelectionMerge, NULL, ARGS(LITERAL(SpvSelectionControlMaskNone)));
    cfg_set_header(header, merge_inst, merge, NULL);
}

void edit_set_merge(Pass *pass, Block *header, Block *merge, Block *continue_target)
{
    (void)pass;
    cfg_set_header(header, header->merge_inst, merge, continue_target);
}

void edit_drop_merge(Pass *pass, Block *header)
{
    (void)pass;
    cfg_set_header(header, NULL, NULL, NULL);
}

static void move_tail(Block *from, Inst *first, Block *to)
{
    assert(first);
    for (Inst *inst = first; inst; inst = inst->next)
        inst->block = to;
    Inst *last = from->body.last;
    from->body.last = first->prev;
    *(first->prev ? &first->prev->next : &from->body.first) = NULL;
    first->prev = to->body.last;
    *(first->prev ? &first->prev->next : &to->body.first) = first;
    to->body.last = last;
    cfg_move_successors(from, to);
}

static void move_header_role(Block *from, Block *to)
{
    Inst *merge_inst = from->merge_inst;
    Block *merge = from->merge;
    Block *continue_target = from->continue_target;
    cfg_set_header(from, NULL, NULL, NULL);
    cfg_set_header(to, merge_inst, merge, continue_target);
}

static bool leaves_loop_body(const Block *header, const Block *target)
{
    return target == header || target == header->merge || target == header->continue_target;
}

/* The branch that followed an OpLoopMerge now stands alone, in `tail`. */
static void keep_loop_structured(Pass *pass, Block *header, Block *tail)
{
    if (tail->succs.count == 2 && successor(tail, 0) != successor(tail, 1) &&
        !leaves_loop_body(header, successor(tail, 0)) && !leaves_loop_body(header, successor(tail, 1)))
        edit_make_selection(pass, tail, NULL);
    if (header->continue_target == header)
        edit_set_merge(pass, header, header->merge, tail);
}

Block *edit_split_block(Pass *pass, Inst *first)
{
    Block *head = first->block;
    Block *tail = edit_add_block(pass, head->function);
    Inst *branch = edit_insert(pass, first, SpvOpBranch, NULL, NO_ARGS);
    move_tail(head, branch->next, tail);
    cfg_connect(head, tail);
    if (is_loop_header(head))
        keep_loop_structured(pass, head, tail);
    else if (head->merge_inst)
        move_header_role(head, tail);
    return tail;
}

Block *edit_add_landing(Pass *pass, Block *block)
{
    Block *landing = edit_add_block(pass, block->function);
    edit_terminate(pass, landing, block->body.first, SpvOpBranch, NO_ARGS);
    for_each_phi(phi, block)
        edit_add_phi(pass, landing, phi->type)->decorations = phi->decorations;
    for (uint32_t slot = block->preds.count; slot-- > 0;) {
        Edge pred = block->preds.items[slot];
        if (is_back_edge(block, pred.block))
            continue;
        Inst *gathered = landing->phis.first;
        for_each_phi(phi, block) {
            ir_append_operand(pass->module, gathered, ID(arg(phi, slot)));
            gathered = gathered->next;
        }
        cfg_redirect(pred.block, pred.slot, landing);
    }
    cfg_connect(landing, block);
    Inst *gathered = landing->phis.first;
    for_each_phi(phi, block) {
        Inst *next = gathered->next;
        ir_append_operand(pass->module, phi, ID(gathered));
        if (gathered->count == 1)
            edit_replace(pass, gathered, arg(gathered, 0));
        gathered = next;
    }
    Block *outer = block->merge_of;
    if (outer)
        edit_set_merge(pass, outer, landing, outer->continue_target);
    outer = block->continue_of;
    if (outer && outer != block)
        edit_set_merge(pass, outer, outer->merge, landing);
    return landing;
}

Block *edit_preheader(Pass *pass, Block *header)
{
    Block *preheader = existing_preheader(header);
    return preheader ? preheader : edit_add_landing(pass, header);
}

void edit_merge_blocks(Pass *pass, Block *block)
{
    Block *next = successor(block, 0);
    for_each_phi(phi, next)
        edit_replace(pass, phi, arg(phi, 0));
    Inst *branch = terminator(block);
    debug_slide(branch, next->body.first);
    ir_erase(pass->module, branch, NULL);
    cfg_disconnect(block, 0);
    move_tail(next, next->body.first, block);
    if (next->merge_inst)
        move_header_role(next, block);
    if (next->continue_of)
        edit_set_merge(pass, next->continue_of, next->continue_of->merge, block);
    next->label.flags |= INST_ERASED;
}

void edit_splice_block(Pass *pass, Block *block, Inst *position)
{
    Inst *last = terminator(block);
    debug_slide(position, block->body.first);
    debug_slide(last, position);
    ir_erase(pass->module, last, NULL);
    for_each_inst(inst, block) {
        inst->block = position->block;
        list_insert(&position->block->body, position, inst);
    }
    block->body = (InstList){0};
    block->label.flags |= INST_ERASED;
}

void edit_fold_branch(Pass *pass, Block *block, uint32_t slot)
{
    /* Each removal moves the last edge down, so the kept one ends up in slot 0. */
    while (block->succs.count > slot + 1)
        cfg_disconnect(block, block->succs.count - 1);
    while (slot-- > 0)
        cfg_disconnect(block, slot);
    if (is_switch_header(block))
        swap_terminator(pass, block, SpvOpSwitch, ARGS(ID(constant_uint(pass->module, 0))));
    else
        swap_terminator(pass, block, SpvOpBranch, NO_ARGS);
}

void edit_abandon_block(Pass *pass, Block *block, Block *join)
{
    (void)pass;
    for_each_inst_reverse(inst, block)
        debug_slide_uncertain(inst, join->body.first);
}

void edit_prune(Pass *pass, Function *function)
{
    (void)pass;
    cfg_prune(function);
}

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

void edit_make_single_trip_loop(Pass *pass, Block *header, Block *merge)
{
    Inst *merge_inst = ir_make(pass->module, SpvOpLoopMerge, NULL, ARGS(LITERAL(SpvLoopControlMaskNone)));
    cfg_set_header(header, merge_inst, merge, NULL);
}
