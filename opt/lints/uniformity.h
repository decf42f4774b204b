/* Uniformity analysis: which values, and which places in the code, may differ between the invocations of one group.
 *
 * It is reachability in a graph of dependences, from the sources of divergence to the nodes that a lint asks about.
 * The graph grows backwards from those questions, so code that bears on none of them is never looked at.
 *
 * Calls are handled as in Horwitz, Reps and Binkley, "Interprocedural Slicing Using Dependence Graphs". Each output of
 * a function gets a summary: the set of inputs that it depends on. That answers for every set of divergent arguments at
 * once, so a function is analyzed once however it is called, and one caller's divergence never reaches another.
 *
 * Dependence alone cannot see `lane` cancel from `first + lane < last + lane`. So a finding that is in such doubt is
 * analyzed again with forms, which follow the values themselves.
 *
 *   uniformity.c          the graph, its summaries and its solution
 *   uniformity_sources.c  what diverges by itself, and what is uniform whatever its operands
 *   uniformity_values.c   values, arguments and results
 *   uniformity_memory.c   variables, as a version for each write
 *   uniformity_control.c  branches, and the exits from structured constructs
 *   uniformity_forms.c    the form of each node, in the algebra of forms.h
 *   uniformity_guards.c   exits that cannot be taken on the way to an instruction
 *
 * A value is uniform if the invocations that compute it together agree, even if others are elsewhere. */
#ifndef OPT_LINTS_UNIFORMITY_H
#define OPT_LINTS_UNIFORMITY_H

#include "opt/lints/forms.h"
#include "opt/lints/linter.h"

/* Groups of invocations. What is uniform in one is uniform in those before it. */
typedef enum Group {
    GROUP_INVOCATION,
    GROUP_QUAD, /* it lies within one primitive, so flat inputs are uniform in it */
    GROUP_SUBGROUP,
    GROUP_WORKGROUP,
    GROUP_DRAW, /* or dispatch */
} Group;

/* The first members of a struct or vector are told apart, one level deep. Anything else is taken as a whole. */
enum {
    PART_LIMIT = 16,
    WHOLE = PART_LIMIT,
};

typedef enum NodeKind {
    NODE_UNION,     /* nothing but its dependences */
    NODE_VALUE,     /* the result of `inst` */
    NODE_CONDITION, /* which way the terminator `inst` goes */
    NODE_EXIT,      /* whether the terminator or call `inst` leaves a construct early */

    NODE_VARIABLE,      /* everything that is ever written to `inst` */
    NODE_FOREIGN,       /* what `inst` finds in `subject`, which differs between invocations from the start */
    NODE_READ,          /* what `inst` finds in the variable `subject` */
    NODE_WRITE,         /* what `inst` leaves there */
    NODE_PARTIAL_WRITE, /* whether only some invocations write the global `subject` at `inst` */
    NODE_JOIN,          /* what the variable or phi `inst` holds where paths meet */

    /* The inputs of a function, and what one call gives for the input `subject`. */
    NODE_PARAMETER,
    NODE_POINTEE_IN,
    NODE_ENTRY, /* which invocations make the call */
    NODE_ARGUMENT,

    /* The outputs of a function, and what one call takes from the output `subject`. */
    NODE_RESULT,
    NODE_POINTEE_OUT,
    NODE_DISCARDS,
    NODE_OUTCOME,
} NodeKind;

typedef enum DependenceKind {
    DEPENDENCE_LOCAL,
    DEPENDENCE_INTO_CALL,
    DEPENDENCE_OUT_OF_CALL,
    DEPENDENCE_TO_GLOBAL,
} DependenceKind;

/* How a node diverges. What came in from one caller must not return to all of them. */
typedef enum Taint {
    TAINT_INHERENT,
    TAINT_FROM_CALLER,
    TAINT_COUNT,
} Taint;

typedef struct Node Node;

typedef struct Dependence {
    Node *from;
    Node *to;
    DependenceKind kind;
    uint32_t way; /* if `to` may be a copy of `from`: by which predecessor or call, counting from 1 */
    struct Dependence *next_in;
    struct Dependence *next_out;
} Dependence;

/* One step of a shortest path back to a source. */
typedef struct Cause {
    const Dependence *dependence; /* NULL at the source */
    Node *branch;                 /* the nearest NODE_CONDITION on the path */
    Taint taint;                  /* of the dependence's other end */
    bool holds;
    bool has_exit;       /* on the path, so that guards may matter */
    bool has_arithmetic; /* likewise, so that values may */
} Cause;

struct Node {
    NodeKind kind;
    uint32_t part;
    Inst *inst;
    void *subject;
    Block *block; /* where a version of a variable arises */
    Dependence *in;
    Dependence *out;
    uint64_t inputs; /* of its function, that it depends on */
    uint64_t summarized;
    Cause causes[TAINT_COUNT];
    Form *forms;              /* of the even and the odd rounds */
    uint32_t evaluated;       /* in which round last */
    uint32_t number;          /* in order of making */
    uint32_t ways;            /* the dependences that it may be a copy of */
    uint32_t findings;        /* for the lints' own use */
    const Inst *searched_for; /* by the last guards_keep_together() that came here */
    bool is_needed;
    bool is_expanded;
    bool is_source;
    bool is_queued;
    bool is_ordered;
    bool follows_cycle;
    bool is_uniform; /* by its form, whatever it depends on */
};

typedef VEC(Node *) Nodes;

/* What the analysis keeps for a function. */
typedef struct Body {
    Nodes inputs;
    struct Flow *flow;
    struct Reaching *reaching;
} Body;

typedef struct Uniformity {
    Linter *linter;
    Arena *arena;
    Group group;
    bool uses_forms;
    uint32_t round;
    uint32_t node_count;
    Nodes named; /* those that node_for() can find */
    Table by_key;
    Nodes needed;
    IdMap bodies;
    IdMap controls; /* for the instructions that follow a call which may discard */
    uint32_t guard_steps;
} Uniformity;

/* Ask with need(), then solve once, and then read the answers. A NULL node is uniform. */
void need(Uniformity *analysis, Node *node);
void solve_uniformity(Uniformity *analysis);

static inline const Cause *cause_of(const Node *node)
{
    if (node && node->causes[TAINT_INHERENT].holds)
        return &node->causes[TAINT_INHERENT];
    return node && node->causes[TAINT_FROM_CALLER].holds ? &node->causes[TAINT_FROM_CALLER] : NULL;
}

static inline const Cause *earlier_cause(const Cause *cause)
{
    return &cause->dependence->from->causes[cause->taint];
}

/* uniformity.c */
Node *new_node(Uniformity *analysis, NodeKind kind, Inst *inst);
Node *node_for(Uniformity *analysis, NodeKind kind, Inst *inst, void *subject, uint32_t part);
Dependence *add_dependence(Uniformity *analysis, Node *to, Node *from, DependenceKind kind);
Node *either(Uniformity *analysis, Node *a, Node *b);
Body *body_of(Uniformity *analysis, const Function *function);

static inline Dependence *depend(Uniformity *analysis, Node *to, Node *from)
{
    return add_dependence(analysis, to, from, DEPENDENCE_LOCAL);
}

/* Notes that the value passes unchanged along the dependence, if there is one and `way` is not 0. */
static inline void carry(Dependence *dependence, uint32_t way)
{
    if (dependence && way) {
        dependence->way = way;
        dependence->to->ways++;
    }
}

static inline Form latest_form(const Node *node)
{
    return node->forms[node->evaluated % 2];
}

/* uniformity_sources.c */
Group group_of_scope(const Inst *scope);

/* The widest group in which `inst` is uniform whatever its operands, and the widest if its operands are. */
Group uniform_regardless(const Inst *inst);
Group uniform_at_best(const Inst *inst);

/* The widest group in which the invocations find the same thing at the same address. */
Group uniform_in_memory(const Linter *linter, Inst *pointer);

/* What a NODE_FOREIGN finds. */
Form form_of_input(Uniformity *analysis, const Node *node);

/* uniformity_values.c */
Node *value_at(Uniformity *analysis, Inst *value, uint32_t part, Block *user);
bool is_binary_arithmetic(const Inst *inst);
Node *outcome_of(Uniformity *analysis, Inst *call, Node *output);
void expand_value(Uniformity *analysis, Node *node);
void expand_input(Uniformity *analysis, Node *input);
void expand_result(Uniformity *analysis, Node *result);

/* uniformity_forms.c */
void find_forms(Uniformity *analysis);

/* uniformity_guards.c */

/* The draws in which the branch of `header` leads to `block`, or straight to its merge if `block` is the header. */
uint64_t draws_from(Uniformity *analysis, const Block *header, const Block *block);

/* After solving, whether all of the group reach `inst` although its `control` diverges. */
bool guards_keep_together(Uniformity *analysis, Node *control, const Inst *inst);

/* uniformity_memory.c */
bool is_own_memory(const Inst *root);

/* Returns the dependence on what is read, if that is exactly `part` of what `pointer` points at. */
Dependence *depend_on_memory(Uniformity *analysis, Node *node, Inst *reader, Inst *pointer, uint32_t part);

/* If one store alone writes the shared variable that `pointer` points into, gives its value. */
Node *only_value_stored(Uniformity *analysis, Inst *pointer);
void expand_variable(Uniformity *analysis, Inst *root, uint32_t part);

/* uniformity_control.c */

/* Whether only some of the group may reach `inst`. */
Node *control_at(Uniformity *analysis, Inst *inst);

/* Whether invocations may arrive at `block` together by different edges. */
Node *arrival_at(Uniformity *analysis, Block *block);

/* `node`, as seen from `user`: invocations that left a loop in different iterations saw different instances of it. */
Node *seen_from(Uniformity *analysis, Node *node, Block *definition, Block *user);

/* Whether invocations may leave the function by different returns, or in different iterations. */
Node *returns_apart(Uniformity *analysis, Function *function);
Node *discards_apart(Uniformity *analysis, Function *function);

const char *group_name(Group group);

/* The calls that bring the divergence into the node's function, innermost first. */
Insts divergent_calls(Uniformity *analysis, const Node *node);

/* Adds a note for each step from the node back to the source. */
void explain_divergence(Uniformity *analysis, Report *found, const Node *node);

#endif
