/* Grows the dependence graph from what is needed, summarizes its functions, and spreads divergence through it. */
#include "opt/lints/uniformity.h"

#include "spirv/ir/types.h"

enum {
    LAST_INPUT_BIT = 63, /* all later inputs of a function share it */
};

typedef struct Tainted {
    Node *node;
    Taint taint;
} Tainted;

Node *new_node(Uniformity *analysis, NodeKind kind, Inst *inst)
{
    Node *node = NEW(analysis->arena, Node);
    node->kind = kind;
    node->inst = inst;
    node->number = ++analysis->node_count;
    return node;
}

Node *node_for(Uniformity *analysis, NodeKind kind, Inst *inst, void *subject, uint32_t part)
{
    uint32_t hash = hash_mix(hash_mix(inst->id, kind << 24 | part << 16), (uint32_t)(uintptr_t)subject);
    Probe probe = table_probe(hash);
    for (uint32_t place; (place = table_next(&analysis->by_key, &probe));) {
        Node *node = analysis->named.items[place - 1];
        if (node->kind == kind && node->inst == inst && node->subject == subject && node->part == part)
            return node;
    }
    Node *node = new_node(analysis, kind, inst);
    node->subject = subject;
    node->part = part;
    vec_push(analysis->arena, analysis->named, node);
    table_add_at(analysis->arena, &analysis->by_key, &probe, analysis->named.count);
    return node;
}

void need(Uniformity *analysis, Node *node)
{
    if (!node || node->is_needed)
        return;
    node->is_needed = true;
    vec_push(analysis->arena, analysis->needed, node);
}

Dependence *add_dependence(Uniformity *analysis, Node *to, Node *from, DependenceKind kind)
{
    if (!from)
        return NULL;
    Dependence *dependence = NEW(analysis->arena, Dependence);
    *dependence = (Dependence){from, to, kind, 0, to->in, from->out};
    to->in = from->out = dependence;
    if (to->is_needed)
        need(analysis, from);
    return dependence;
}

Node *either(Uniformity *analysis, Node *a, Node *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    Node *both = new_node(analysis, NODE_UNION, NULL);
    depend(analysis, both, a);
    depend(analysis, both, b);
    return both;
}

Body *body_of(Uniformity *analysis, const Function *function)
{
    Body *body = map_get(&analysis->bodies, &function->def);
    if (!body) {
        body = NEW(analysis->arena, Body);
        map_set(analysis->arena, &analysis->bodies, &function->def, body);
    }
    return body;
}

/* Gives a node the dependences that were left until it was needed. */
static void expand(Uniformity *analysis, Node *node)
{
    switch (node->kind) {
    case NODE_VALUE:
        expand_value(analysis, node);
        break;
    case NODE_CONDITION:
        carry(depend(analysis, node, value_at(analysis, arg(node->inst, 0), WHOLE, node->inst->block)), 1);
        break;
    case NODE_READ:
        expand_variable(analysis, node->subject, node->part);
        break;
    case NODE_POINTEE_OUT:
        expand_variable(analysis, node->inst, node->part);
        break;
    case NODE_PARAMETER:
    case NODE_POINTEE_IN:
    case NODE_ENTRY:
        expand_input(analysis, node);
        break;
    case NODE_RESULT:
        expand_result(analysis, node);
        break;
    case NODE_DISCARDS:
        depend(analysis, node, discards_apart(analysis, as_function(node->inst)));
        break;
    default:
        break;
    }
}

static void enqueue(Uniformity *analysis, Nodes *queue, Node *node)
{
    if (!node->is_queued)
        vec_push(analysis->arena, *queue, node);
    node->is_queued = true;
}

static void add_inputs(Uniformity *analysis, Nodes *queue, Node *node, uint64_t inputs)
{
    if (!node->is_needed || !(inputs & ~node->inputs))
        return;
    node->inputs |= inputs;
    enqueue(analysis, queue, node);
}

static uint64_t input_bit(uint32_t index)
{
    return (uint64_t)1 << (index < LAST_INPUT_BIT ? index : LAST_INPUT_BIT);
}

/* Links what a call takes from its callee straight to the arguments that this depends on. */
static void apply_summary(Uniformity *analysis, Nodes *queue, Node *outcome, uint64_t inputs)
{
    const Body *callee = body_of(analysis, as_function(arg(outcome->inst, 0)));
    for (uint32_t i = 0; i < callee->inputs.count; i++) {
        if (!(inputs & input_bit(i)))
            continue;
        Node *argument = node_for(analysis, NODE_ARGUMENT, outcome->inst, callee->inputs.items[i], WHOLE);
        depend(analysis, outcome, argument);
        add_inputs(analysis, queue, outcome, argument->inputs);
    }
}

static void summarize(Uniformity *analysis)
{
    Nodes queue = {0};
    for_each_function(function, analysis->linter->module) {
        const Body *body = map_get(&analysis->bodies, &function->def);
        for (uint32_t i = 0; body && i < body->inputs.count; i++) {
            if (body->inputs.items[i]->kind != NODE_ENTRY)
                add_inputs(analysis, &queue, body->inputs.items[i], input_bit(i));
        }
    }
    while (queue.count) {
        Node *node = vec_pop(queue);
        uint64_t fresh = node->inputs & ~node->summarized;
        node->summarized = node->inputs;
        node->is_queued = false;
        for (const Dependence *dependence = node->out; dependence; dependence = dependence->next_out) {
            if (dependence->kind == DEPENDENCE_LOCAL)
                add_inputs(analysis, &queue, dependence->to, fresh);
            else if (dependence->kind == DEPENDENCE_OUT_OF_CALL && dependence->to->is_needed)
                apply_summary(analysis, &queue, dependence->to, fresh);
        }
    }
}

static bool is_integer_arithmetic(const Node *node)
{
    return node->kind == NODE_VALUE && is_binary_arithmetic(node->inst) &&
           component_type(arg(node->inst, 0)->type)->op == SpvOpTypeInt;
}

/* Breadth first, so that each explanation is as short as can be. */
static void spread(Uniformity *analysis)
{
    VEC(Tainted) queue = {0};
    for_each(Node, node, analysis->needed) {
        node->causes[TAINT_INHERENT] = (Cause){.holds = node->is_source && !node->is_uniform};
        node->causes[TAINT_FROM_CALLER].holds = false;
        if (cause_of(node))
            vec_push(analysis->arena, queue, (Tainted){node, TAINT_INHERENT});
    }
    for (uint32_t i = 0; i < queue.count; i++) {
        Tainted from = queue.items[i];
        for (const Dependence *dependence = from.node->out; dependence; dependence = dependence->next_out) {
            Node *to = dependence->to;
            Taint taint = dependence->kind == DEPENDENCE_INTO_CALL   ? TAINT_FROM_CALLER
                          : dependence->kind == DEPENDENCE_TO_GLOBAL ? TAINT_INHERENT
                                                                     : from.taint;
            bool returns_to_all = dependence->kind == DEPENDENCE_OUT_OF_CALL && taint == TAINT_FROM_CALLER;
            if (!to->is_needed || to->is_uniform || returns_to_all || to->causes[taint].holds ||
                to->causes[TAINT_INHERENT].holds)
                continue;
            const Cause *last = &from.node->causes[from.taint];
            to->causes[taint] = (Cause){dependence,
                                        to->kind == NODE_CONDITION ? to : last->branch,
                                        from.taint,
                                        true,
                                        last->has_exit || to->kind == NODE_EXIT,
                                        last->has_arithmetic || is_integer_arithmetic(to)};
            vec_push(analysis->arena, queue, (Tainted){to, taint});
        }
    }
}

void solve_uniformity(Uniformity *analysis)
{
    for (uint32_t i = 0; i < analysis->needed.count; i++) {
        Node *node = analysis->needed.items[i];
        for (const Dependence *dependence = node->in; dependence; dependence = dependence->next_in)
            need(analysis, dependence->from);
        expand(analysis, node);
    }
    summarize(analysis);
    spread(analysis);
    if (analysis->uses_forms) {
        find_forms(analysis);
        spread(analysis);
    }
}
