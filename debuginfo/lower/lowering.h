/* What the stages of lowering share.
 *
 *   globals.c gives a local stand-in to each global whose own memory cannot show it
 *   tracks.c  finds which memory is which variable, and restates each record as an update of a part of a track
 *   layout.c  chooses the one granularity at which each variable is described: its slots
 *   extents.c finds the blocks that each track matters in
 *   facts.c   gives each slot's value after each update, and where control flow joins
 *   phis.c    finds the phi that holds a slot at a join, where no hint names it
 *   show.c    walks the code in binary order, and states whatever a debugger would otherwise get wrong
 *   budget.c  meters those two, and chooses the variables that cost too much to show everywhere
 *   abridge.c shows those only where they are assigned or used
 *   emit.c    writes nodes, scopes, lines and values
 *   names.c   writes names and the other core debug instructions
 */
#ifndef DEBUGINFO_LOWER_LOWERING_H
#define DEBUGINFO_LOWER_LOWERING_H

#include "debuginfo/model.h"
#include "debuginfo/salvage.h"
#include "spirv/ir/reaching.h"

typedef struct Part Part;
typedef struct Layout Layout;
typedef struct Track Track;
typedef struct Slot Slot;
typedef struct View View;
typedef struct Fact Fact;

enum {
    /* An update that covers no more slots than this is taken as if the source assigned each. */
    FEW_SLOTS = 16,

    /* The cost of each piece of work, roughly by the memory that it takes. */
    COST_OF_SLOT = 1, /* to make room for it, or to compare it */
    COST_OF_FACT = 4,
    COST_OF_ENTRY = 4,
};

#define EVERY_SLOT UINT32_MAX

/* A run of blocks in binary order, or two NULLs. */
typedef struct Extent {
    Block *first;
    Block *last;
} Extent;

/* A variable, or a part of it that some update tells apart. */
struct Part {
    const Shape *shape;
    Part *parent;
    Part *children; /* a list */
    Part *next;
    uint32_t index; /* in its parent */
    uint32_t depth;
    uint32_t descendants;
    uint32_t slot;         /* its own, or the one that contains it */
    uint32_t slot_count;   /* that an update of it touches */
    bool has_all_children; /* and the list is an array too. Otherwise a child that no update names is never shown */
    bool is_split;         /* it is above the slots */
    bool in_memory;        /* some copy of the variable keeps exactly this part in memory */
    bool holds_memory;     /* this part, or one inside it, is in memory */
    uint32_t updates;      /* of this part as a whole */
    uint32_t inner_updates;

    bool available; /* for scoring */
    bool is_named;  /* some update is of exactly this part */
    bool was_known; /* this part, or one inside it, was ever available */
    uint32_t since;
    uint64_t score;
};

/* Variables that ever share memory share a layout. */
struct Layout {
    Layout *merged_into;
    Part root;
    Scope *clock_scope;
    bool chosen;
    bool is_abridged; /* its facts are not followed beyond their blocks, so all its variables are abridged too */
    WorkQuota account;
    VEC(const Part *) slots;
};

/* A value that a slot takes. NULL `value` means that it is gone. */
struct Fact {
    Inst *value;
    DebugNode *expression;
    bool is_address;
    bool is_join;
    bool is_unsolved;
    bool is_final;       /* a join that stands for others, so its own predecessors say too little */
    bool is_stated;      /* on every path that has it, by the DebugValues that the input itself had */
    Slot *slot;          /* NULL in an abridged layout */
    uint32_t slot_index; /* there, it may be EVERY_SLOT */
    Track *track;
    Block *block;
    Fact *next_of_slot;
    Fact *next_in_block; /* of joins */
};

struct Slot {
    const Fact *truth;
    Fact *first;
    Fact *last;
    const Inst *resident; /* if all that is ever said of the slot is that it lives here */
    bool is_ever_known;
    bool was_assigned_unseen; /* before its first fact */
};

/* One storage location of the source: a variable in one copy of its function, shared with any parameter that is bound
 * to the same memory. */
struct Track {
    Layout *layout;
    Slot *slots;
    View *owner; /* the first variable to claim it */
    View *subscribers;
    struct Showing *showings;
    Extent extent; /* around all that updates or can see it */
    uint32_t index;
    uint32_t bindings;
    bool bound_whole;
    bool is_shared;
    bool has_abridged_view;
    bool is_contested; /* records miss some assignments, as when two pieces of memory claim one part */
};

/* A variable in one copy of its function. */
struct View {
    Variable *variable;
    struct SiteState *site;
    Track *track;
    struct PartClaim *part_claim; /* if it is declared to be a part of some other memory, and follows that */
    const Fact **stated;          /* by slot: the last fact stated on every path to here */
    Words changed;
    View *next_subscriber;
    bool is_subscribed;
    bool is_queued;
    bool was_stated_gone; /* some slot was, above in the binary */
};

typedef struct SiteState {
    Site *site;
    const Function *function;
    View *views; /* by the variables' indexes */
    VEC(View *) queue;
    Extent extent; /* around all that can see its variables */
} SiteState;

typedef enum UpdateKind {
    UPDATE_ASSIGN,
    UPDATE_HINT,
    UPDATE_MEMORY, /* the part is at the address `value` */
} UpdateKind;

typedef struct Update {
    UpdateKind kind;
    Track *track;
    Part *part;
    Inst *value;
    IndexPath value_path; /* to the part of the value that is meant */
    DebugNode *expression;
    Inst *position;
    Site *site;    /* where the source was at the time */
    View *speaker; /* if the update is a statement of the input's own, which is then written where it stood */
    uint32_t first_fact;
} Update;

typedef struct FunctionState {
    Function *function;
    VEC(SiteState *) sites;
    VEC(struct Binding *) global_bindings; /* of the globals that have stand-ins here */
    VEC(Update) updates;                   /* in binary order */
} FunctionState;

/* The solution for one function. */
typedef struct Facts {
    VEC(Fact *) of_updates; /* each update's run starts at its first_fact */
    Fact **joins;           /* by block index */
} Facts;

/* Works on one slot at a time, once its other joins are solved. */
typedef struct PhiFinder {
    Salvager *salvager;
    Arena *arena;
    const Reaching *reaching;
    VEC(Fact *) assumed;
    uint64_t steps_left;
} PhiFinder;

typedef struct Emitter {
    DebugInfo *info;
    Writer *writer;
    Salvager *salvager;
    Arena *arena;
    uint32_t *node_ids;
    uint8_t *node_progress;
    uint32_t *call_ids;
    uint32_t void_id;
    uint32_t import_id;
    Inst *(*default_of)(Module *module, Inst *spec);
    bool needs_101;   /* some node that was written does */
    Words number_ids; /* of small constants */

    /* What holds at the end of the code written so far. */
    const Site *site;
    Location line;
    bool line_is_core; /* it was set by OpLine */
    bool at_block_start;
} Emitter;

typedef struct LoweringBudget {
    uint64_t work;
    uint64_t most_work;
    uint64_t entries;
    uint64_t most_entries;
    bool is_exceeded;
    bool is_settled; /* the costly variables are abridged, which leaves nothing to limit */
} LoweringBudget;

typedef struct Lowering {
    DebugInfo *info;
    LowerOptions options;
    Arena *arena;
    Salvager salvager;
    Emitter emitter;
    FunctionState *functions;
    uint32_t functions_written;
    uint32_t shown_variables;
    uint32_t size; /* the instructions of the input, and the real ones of the output */
    uint32_t spare_parts;
    VEC(Part *) lone_parts; /* the children of those that do not have them all */
    Table lone_parts_by_key;
    LoweringBudget budget;
    struct ValuePlacement *writer;
    struct Abridger *abridger; /* NULL if no variable is abridged */
} Lowering;

/* globals.c */
void add_stand_ins_for_globals(DebugInfo *info);

/* tracks.c */
void find_updates(Lowering *lowering);
SiteState *site_state(Lowering *lowering, FunctionState *function, Site *site);
Layout *layout_of(Lowering *lowering, Variable *variable);

static inline Layout *track_layout(const Track *track)
{
    Layout *layout = track->layout;
    while (layout->merged_into)
        layout = layout->merged_into;
    return layout;
}

/* layout.c */
Part *part_child(Lowering *lowering, Part *part, uint32_t index);
void note_update(Lowering *lowering, const Update *update);
void choose_layouts(Lowering *lowering);

/* The indexes that lead from `from`, an ancestor of `to`, down to it. `room` holds DEEPEST_PATH of them. */
IndexPath path_between(const Part *from, const Part *to, uint32_t *room);

/* What the update makes of `part`, which is its own or inside it. */
Salvaged value_of_part(Lowering *lowering, const Update *update, const Part *part);

/* Whether a hint is worth taking apart for the parts inside its own. */
bool hint_descends(const Part *part);

/* extents.c */
void find_extents(DebugInfo *info, FunctionState *function);

/* By block index: that of the first loop header which control can go back to from the block, or UINT32_MAX. */
uint32_t *find_earliest_headers(Arena *arena, const Function *function);

/* facts.c */
Facts solve_facts(Lowering *lowering, FunctionState *function);
bool same_fact(const Fact *a, const Fact *b); /* NULL counts as gone */

static inline Fact *fact_at_exit(const Reaching *reaching, const Block *block)
{
    const Reach *reach = reaching_at_exit(reaching, block);
    return !reach ? NULL : reach->at_exit ? reach->at_exit : reach->at_entry;
}

/* phis.c */
void find_phi(PhiFinder *finder, Fact *join);

/* budget.c */
void budget_begin(Lowering *lowering);

/* After a run that exceeded the budget: marks the variables to abridge in the next. */
void budget_settle(Lowering *lowering);

/* How much more work may be done for the account. */
static inline uint64_t budget_left(const LoweringBudget *budget, const WorkQuota *account)
{
    uint64_t own = account->share > account->spent ? account->share - account->spent : 0;
    uint64_t common = budget->is_exceeded ? 0 : budget->most_work - budget->work;
    return budget->is_settled ? UINT64_MAX : own > common ? own : common;
}

/* Returns whether to do the work. If not, this run's output will be discarded. */
static inline bool budget_spend(LoweringBudget *budget, WorkQuota *account, uint64_t cost)
{
    if (budget->is_settled)
        return true;
    account->spent += cost;
    budget->work += cost;
    budget->is_exceeded |= budget->work > budget->most_work || budget->entries > budget->most_entries;
    return !budget->is_exceeded || account->spent <= account->share;
}

/* abridge.c */
void abridge_begin(Lowering *lowering);
void abridge_begin_function(Lowering *lowering, const FunctionState *function);
void abridge_fact(Lowering *lowering, const Update *update, const Fact *fact); /* before it becomes the truth */
void abridge_join(Lowering *lowering, const Fact *join);
void abridge_before_inst(Lowering *lowering, const Inst *inst); /* after its updates */

/* show.c */
void show_entry(Lowering *lowering, const View *view, uint32_t slot, const Fact *fact);
void show_begin_function(Lowering *lowering, FunctionState *function);
void show_before_inst(Lowering *lowering, Inst *inst);

/* emit.c */
void emit_begin(Emitter *emitter);
void emit_nodes(Emitter *emitter, DebugDetail detail);
void emit_function_line(Emitter *emitter, const Function *function);
void emit_definition(Emitter *emitter, Function *function);
void emit_scope(Emitter *emitter, const Site *site);
void emit_line(Emitter *emitter, const Location *location);
void emit_fact(Emitter *emitter, const Variable *variable, IndexPath path, const Fact *fact);

/* names.c */
void emit_names(DebugInfo *info, Writer *writer);
void emit_notes(DebugInfo *info, Writer *writer);

#endif
