/* Which branches decide who reaches a block.
 *
 * Invocations that enter a construct together meet again at its merge block, and those of one iteration at the continue
 * target, except for any that left by a break, continue, return or discard. A demoted invocation does not leave. Each
 * block is described relative to its construct, since a branch further out parts no invocations that are both in it. */
#include "opt/lints/uniformity.h"
#include "spirv/ir/cfg.h"

typedef enum Exit {
    EXIT_SWITCH,
    EXIT_CONTINUE,
    EXIT_BREAK,
    EXIT_RETURN,
    EXIT_DISCARD,
    EXIT_COUNT,
} Exit;

/* A construct, or the whole function. */
typedef struct Region {
    Block *header; /* NULL for the function */
    struct Region *parent;
    Node *position;          /* whether only some of those who entered the parent enter this */
    Node *control;           /* whether only some of the group are in it */
    Node *choice;            /* the header's own branch */
    Node *exits[EXIT_COUNT]; /* whether only some of those who entered leave this way; NULL if none can */
} Region;

typedef struct BlockFlow {
    Node *partial; /* whether only some of those who entered the region reach the block */
    Node *arrival;
    Region *region; /* that the block's instructions are in */
    Region *opened; /* by the block, if it is a header */
} BlockFlow;

typedef struct Flow {
    Region function;
    BlockFlow *places; /* by block index */
} Flow;

static bool is_loop(const Region *region)
{
    return region->header && is_loop_header(region->header);
}

static bool ends_in(const Region *region, Exit exit)
{
    if (!region->header)
        return true;
    if (exit == EXIT_SWITCH)
        return is_switch_header(region->header);
    return is_loop(region) && (exit == EXIT_CONTINUE || exit == EXIT_BREAK);
}

/* Once some have broken out of a loop, whatever leaves it later is only a part. */
static Node *leaving(Uniformity *analysis, const Region *region, Exit exit)
{
    Node *node = region->exits[exit];
    return node && is_loop(region) ? either(analysis, node, region->exits[EXIT_BREAK]) : node;
}

static void add_exit(Uniformity *analysis, Region *region, Exit exit, Inst *inst, Node *partial)
{
    Node *cause = new_node(analysis, NODE_EXIT, inst);
    depend(analysis, cause, partial);
    while (!region->exits[exit]) {
        Node *node = region->exits[exit] = new_node(analysis, NODE_UNION, NULL);
        depend(analysis, node, cause);
        if (is_loop(region) && exit != EXIT_CONTINUE)
            depend(analysis, region->control, node);
        if (ends_in(region, exit))
            return;
        cause = either(analysis, leaving(analysis, region, exit), region->position);
        region = region->parent;
    }
    depend(analysis, region->exits[exit], cause);
}

static Region *open_region(Uniformity *analysis, Block *header, Region *parent, Node *position)
{
    Region *region = NEW(analysis->arena, Region);
    *region = (Region){header, parent, position, .control = new_node(analysis, NODE_UNION, NULL)};
    depend(analysis, region->control, parent->control);
    depend(analysis, region->control, position);
    if (is_loop(region)) {
        region->exits[EXIT_BREAK] = new_node(analysis, NODE_UNION, NULL);
        depend(analysis, region->control, region->exits[EXIT_BREAK]);
    }
    return region;
}

static void close_region(Uniformity *analysis, const Region *region, BlockFlow *merge)
{
    merge->partial = region->position;
    for (Exit exit = 0; exit < EXIT_COUNT; exit++) {
        if (!ends_in(region, exit))
            merge->partial = either(analysis, merge->partial, leaving(analysis, region, exit));
    }
    if (is_loop(region))
        merge->arrival = region->exits[EXIT_BREAK];
    else
        merge->arrival =
            either(analysis, region->choice, ends_in(region, EXIT_SWITCH) ? region->exits[EXIT_SWITCH] : NULL);
}

static Node *pass_discarding_calls(Uniformity *analysis, Block *block, Region *region, Node *partial)
{
    Node *control = NULL;
    for_each_inst(inst, block) {
        if (control)
            map_set(analysis->arena, &analysis->controls, inst, control);
        if (inst->op != SpvOpFunctionCall || !callee_of(analysis->linter, inst)->may_discard)
            continue;
        Node *discards = node_for(analysis, NODE_DISCARDS, arg(inst, 0), NULL, WHOLE);
        partial = either(analysis, partial, outcome_of(analysis, inst, discards));
        add_exit(analysis, region, EXIT_DISCARD, inst, partial);
        control = either(analysis, region->control, partial);
    }
    return partial;
}

static void follow_edge(Uniformity *analysis, Flow *flow, Block *block, Region *region, Block *target, Node *partial)
{
    const Block *loop = inner_loop(block);
    if (target->index <= block->index)
        return;
    if (loop && target == loop->merge) {
        add_exit(analysis, region, EXIT_BREAK, terminator(block), partial);
    } else if (loop && target == loop->continue_target) {
        /* Reaching the end of the body parts nobody. */
        if (region->header != loop || block->succs.count > 1)
            add_exit(analysis, region, EXIT_CONTINUE, terminator(block), partial);
    } else if (!target->merge_of) {
        BlockFlow *place = &flow->places[target->index];
        place->partial = either(analysis, place->partial, partial);
    } else if (target->merge_of != region->header || (block != region->header && block->succs.count > 1)) {
        add_exit(analysis, region, EXIT_SWITCH, terminator(block), partial);
    }
}

static void enter_block(Uniformity *analysis, Flow *flow, Block *block)
{
    BlockFlow *place = &flow->places[block->index];
    place->region = block->construct ? flow->places[block->construct->index].opened : &flow->function;
    const Region *closed = block->merge_of ? flow->places[block->merge_of->index].opened : NULL;
    if (closed)
        close_region(analysis, closed, place);
    else if (block->continue_of && block->continue_of != block)
        place->arrival = place->region->exits[EXIT_CONTINUE];
    else if (!is_loop_header(block) || block->preds.count > 2)
        place->arrival = place->partial;

    if (is_loop_header(block)) {
        place->region = place->opened = open_region(analysis, block, place->region, place->partial);
        place->partial = NULL;
    }
}

static void leave_block(Uniformity *analysis, Flow *flow, Block *block, bool may_discard)
{
    BlockFlow *place = &flow->places[block->index];
    Region *region = place->region;
    Node *partial = may_discard ? pass_discarding_calls(analysis, block, region, place->partial) : place->partial;
    Inst *last = terminator(block);
    if (is_return(last))
        add_exit(analysis, region, EXIT_RETURN, last, partial);
    else if (is_discard(last))
        add_exit(analysis, region, EXIT_DISCARD, last, partial);

    Node *choice = block->succs.count > 1 ? node_for(analysis, NODE_CONDITION, last, NULL, WHOLE) : NULL;
    if (block->merge_inst && !is_loop_header(block)) {
        region = place->opened = open_region(analysis, block, region, partial);
        region->choice = choice;
        partial = NULL;
    }
    partial = either(analysis, partial, choice);
    for_each_succ(succ, block)
        follow_edge(analysis, flow, block, region, succ->block, partial);
}

static Flow *flow_of(Uniformity *analysis, Function *function)
{
    Body *body = body_of(analysis, function);
    if (body->flow)
        return body->flow;
    Flow *flow = body->flow = NEW(analysis->arena, Flow);
    flow->places = NEW_ARRAY(analysis->arena, BlockFlow, function->blocks.count);
    flow->function.control = node_for(analysis, NODE_ENTRY, &function->def, NULL, WHOLE);
    for_each_block(block, function) {
        enter_block(analysis, flow, block);
        leave_block(analysis, flow, block, routine_of(analysis->linter, function)->may_discard);
    }
    return flow;
}

static const BlockFlow *place_of(Uniformity *analysis, const Block *block)
{
    return &flow_of(analysis, block->function)->places[block->index];
}

Node *control_at(Uniformity *analysis, Inst *inst)
{
    Function *function = inst->block->function;
    if (inst->block->index == 0 && !routine_of(analysis->linter, function)->may_discard)
        return node_for(analysis, NODE_ENTRY, &function->def, NULL, WHOLE);
    const BlockFlow *place = place_of(analysis, inst->block);
    Node *after_call = map_get(&analysis->controls, inst);
    return after_call ? after_call : either(analysis, place->region->control, place->partial);
}

Node *arrival_at(Uniformity *analysis, Block *block)
{
    return place_of(analysis, block)->arrival;
}

static bool loop_contains(const Block *loop, const Block *block)
{
    return block->index >= loop->index && (!loop->merge || block->index < loop->merge->index);
}

Node *seen_from(Uniformity *analysis, Node *node, Block *definition, Block *user)
{
    const Block *loop = definition ? inner_loop(definition) : NULL;
    for (; loop && !loop_contains(loop, user); loop = loop->loop) {
        Node *seen = new_node(analysis, NODE_UNION, NULL);
        carry(depend(analysis, seen, node), 1);
        depend(analysis, seen, place_of(analysis, loop)->opened->exits[EXIT_BREAK]);
        node = seen;
    }
    return node;
}

Node *returns_apart(Uniformity *analysis, Function *function)
{
    return flow_of(analysis, function)->function.exits[EXIT_RETURN];
}

Node *discards_apart(Uniformity *analysis, Function *function)
{
    return flow_of(analysis, function)->function.exits[EXIT_DISCARD];
}
