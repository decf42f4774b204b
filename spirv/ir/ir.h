/* The in-memory form of a module.
 *
 * It differs from the binary in ways that spare passes their special cases:
 *  - Debug instructions are not here. `location` and `records` are handles that only debuginfo/ can read.
 *  - Control flow is the blocks' edges. Terminators, merges and phis name no labels.
 *  - Every block is reachable. A header whose merge block or continue target is not has NULL there, and the writer
 *    supplies the stub that SPIR-V asks for.
 *  - Types and plain constants are interned and sit in no list. They exist for as long as something names them.
 *
 * Passes read this freely, but change it only through opt/edit/edit.h. */
#ifndef SPIRV_IR_IR_H
#define SPIRV_IR_IR_H

#include "spirv/grammar/grammar.h"
#include "spirv/ir/prefetch.h"
#include "spirv/job/job.h"
#include "spirv/job/table.h"

typedef struct Inst Inst;
typedef struct Operand Operand;
typedef struct Block Block;
typedef struct Function Function;
typedef struct DebugRecord DebugRecord;
typedef struct IdMap IdMap;

typedef uint32_t LocationId; /* 0 is nowhere */

/* One word after an instruction's result: an id, or a literal if `def` is NULL. */
struct Operand {
    Inst *def;
    Inst *user;
    Operand *next_use;
    union {
        Operand **use_link; /* what points at this operand in the definition's list of uses */
        uint32_t literal;
    };
};

enum {
    INST_ERASED = 1 << 0,
    INST_GLOBAL = 1 << 1,
    INST_SHARED = 1 << 2,   /* a type, plain constant, string or import: it is never replaced, and lists no uses */
    INST_FORWARD = 1 << 3,  /* a pointer type that other types may name before its definition */
    INST_NARROWED = 1 << 4, /* right only in the components that real code uses */
    INST_STALE = 1 << 5,    /* a variable whose memory misses an assignment that the source makes */
    INST_PLAIN = 1 << 6,    /* OpUndef, or a constant that no specialization can change */
    INST_ASSIGNED = 1 << 7, /* real code stored it in a local variable; see holds_variable() */
    INST_SETTLED = 1 << 8,  /* simplify found no rule for it, and since then it has kept its operands and its uses */
    INST_QUEUED = 1 << 9,   /* simplify is about to look at it */
};

typedef enum ExtendedSet {
    SET_OTHER,
    SET_GLSL,
    SET_OPENCL,
    SET_NON_SEMANTIC,
    SET_SHADER_DEBUG_INFO,
    SET_OPENCL_DEBUG_INFO,
} ExtendedSet;

/* An erased instruction keeps its opcode, type and operands, so that debug info can still ask what it stood for. */
struct Inst {
    uint16_t op;
    uint16_t flags;
    uint32_t id; /* dense, for side tables; it differs with debug info, so no decision may rest on it */
    uint32_t count;
    union {
        uint32_t capacity; /* of `operands` */
        ExtendedSet set;   /* of an OpExtInstImport */
    };
    union {
        Operand *operands;
        const char *text; /* of an OpString, OpExtInstImport or OpExtension */
    };
    Inst *type;
    Operand *uses;
    Block *block; /* NULL outside functions; the entry block for parameters and local variables */
    Inst *next;
    union {
        Inst *prev;
        Inst *replacement; /* of an erased instruction, or NULL */
    };
    const void *const *jump_pointer; /* its place in the module's jump table, or NULL; see prefetch.h */
    const Inst *decorations;         /* see decorations.h */
    DebugRecord *records;            /* those that come just before this instruction */
    LocationId location;
    uint32_t word_offset; /* in the input, of this instruction or of the one that it was cloned from */
};

typedef VEC(Inst *) Insts;
typedef VEC(Block *) Blocks;

typedef struct InstList {
    Inst *first;
    Inst *last;
} InstList;

/* One end of an edge: the block at the other end, and the edge's place in that block's opposite array. */
typedef struct Edge {
    Block *block;
    uint32_t slot;
} Edge;

struct Block {
    Inst label;
    Function *function;
    InstList phis; /* operand i is the value that arrives along preds[i] */
    InstList body; /* ends with the terminator */

    /* Successors are in the terminator's order: true and false, or the default and then each case. Two edges may join
     * the same blocks, and then every phi has the same value for both. */
    VEC(Edge) preds;
    VEC(Edge) succs;

    Inst *merge_inst; /* the OpSelectionMerge or OpLoopMerge of a header, with only its control operands */
    Block *merge;
    Block *continue_target;
    Block *merge_of;
    Block *continue_of;

    /* Set by cfg_analyze(). */
    uint32_t index; /* in the function's blocks */
    uint32_t tree_start;
    uint32_t tree_end; /* this block dominates those whose tree_start is in [tree_start, tree_end) */
    Block *idom;
    Block *construct; /* the innermost header around this block, not counting the block itself */
    Block *loop;      /* likewise, the innermost loop header */
    Block *breakable; /* likewise, the innermost loop or switch header */
    bool in_continue; /* inside the continue construct of some loop */
    bool reachable;
};

struct Function {
    Inst def; /* the OpFunction */
    struct Module *module;
    InstList parameters;
    InstList variables;
    Blocks blocks; /* the entry block first; none for an imported function */
    bool analyzed; /* whether the results of cfg_analyze() still hold */
};

#define WHOLE_VARIABLE UINT32_MAX

/* A global variable that a pass made to take the place of another, or of one part of it. Reflection follows these. */
typedef struct Succession {
    const Inst *old;
    Inst *heir; /* NULL if the old one was absorbed by another's heir */
    uint32_t part;
} Succession;

typedef struct Module {
    Job *job;
    Arena *arena;
    Arena *scratch;
    uint32_t version; /* as in the header, such as 0x10300 */
    uint32_t generator;
    bool is_unlegalized; /* types may have the wrong storage class, layout or format, until fix-storage-class runs */
    bool has_volatile;   /* false if nothing is decorated Volatile, which spares most modules the search */
    bool has_coherent;   /* likewise */
    bool has_copies;     /* false if no instruction has ever copied memory or a pointer */
    bool has_handles;    /* false if there is no type of image or sampler */
    bool structured;     /* Shader modules are, and Kernel modules need not be */

    bool has_canonical_ids; /* it is to be written with the ids of spirv/binary/canonical_ids.h */

    Words capabilities;
    Insts extensions;
    Insts modes; /* OpMemoryModel and the like */
    Insts entry_points;
    Insts execution_modes;
    InstList globals; /* variables, spec constants, non-semantic instructions and decorated constants */
    VEC(Function *) functions;
    Insts trailers; /* the non-semantic instructions between and after functions */
    VEC(Succession) successions;

    Insts insts;     /* everything that was ever made, by id; id 0 is unused */
    uint32_t erased; /* how many of those were instructions that are gone */
    Table interned;
    JumpTable jumps;
} Module;

#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

/* The list loops let their body erase the current instruction, and do not visit what it inserts just after. */
#define for_each_in_list(inst, list)                                                                                   \
    for (Inst *inst = (list).first, *inst##_next = NULL;                                                               \
         inst && (inst##_next = inst->next, prefetch_ahead(inst->jump_pointer, PREFETCH_DISTANCE));                    \
         inst = inst##_next)
#define for_each_inst(inst, block) for_each_in_list(inst, (block)->body)
#define for_each_phi(phi, block) for_each_in_list(phi, (block)->phis)
#define for_each_variable(variable, function) for_each_in_list(variable, (function)->variables)
#define for_each_global(global, module) for_each_in_list(global, (module)->globals)
#define for_each_inst_reverse(inst, block) for_each_in_list_reverse(inst, (block)->body)
#define for_each_in_list_reverse(inst, list)                                                                           \
    for (Inst *inst = (list).last, *inst##_prev = NULL;                                                                \
         inst && (inst##_prev = inst->prev, prefetch_ahead(inst->jump_pointer, -PREFETCH_DISTANCE));                   \
         inst = inst##_prev)
#define for_each_block(block, function) for_each(Block, block, (function)->blocks)
#define for_each_function(function, module) for_each(Function, function, (module)->functions)
#define for_each_operand(operand, inst)                                                                                \
    for (Operand *operand = (inst)->operands, *operand##_end = operand + (inst)->count; operand != operand##_end;      \
         operand++)
#define for_each_use(use, inst)                                                                                        \
    for (Operand *use = (inst)->uses, *use##_next = NULL; use && (use##_next = use->next_use, true); use = use##_next)
#define for_each_pred(pred, of)                                                                                        \
    for (Edge *pred = (of)->preds.items; pred != (of)->preds.items + (of)->preds.count; pred++)
#define for_each_succ(succ, of)                                                                                        \
    for (Edge *succ = (of)->succs.items; succ != (of)->succs.items + (of)->succs.count; succ++)

// NOLINTEND(bugprone-macro-parentheses)

static inline Inst *arg(const Inst *inst, uint32_t index)
{
    return inst->operands[index].def;
}

static inline uint32_t literal(const Inst *inst, uint32_t index)
{
    return inst->operands[index].literal;
}

static inline uint32_t operand_index(const Operand *operand)
{
    return (uint32_t)(operand - operand->user->operands);
}

static inline bool is_erased(const Inst *inst)
{
    return inst->flags & INST_ERASED;
}

static inline bool has_one_use(const Inst *inst)
{
    return inst->uses && !inst->uses->next_use;
}

static inline bool is_variable(const Inst *inst)
{
    return inst->op == SpvOpVariable || inst->op == OP_UNTYPED_VARIABLE;
}

/* Of either kind of variable, or NULL. It is the last operand. */
static inline Inst *initializer_of(const Inst *variable)
{
    uint32_t index = variable->op == OP_UNTYPED_VARIABLE ? 2 : 1;
    return index < variable->count ? arg(variable, index) : NULL;
}

static inline bool is_return(const Inst *inst)
{
    return inst->op == SpvOpReturn || inst->op == SpvOpReturnValue;
}

static inline bool is_access_chain(const Inst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

static inline bool is_extended(const Inst *inst, ExtendedSet set)
{
    return (inst->op == SpvOpExtInst || inst->op == OP_EXT_INST_WITH_FORWARD_REFS) && arg(inst, 0)->set == set;
}

/* False for a void or non-semantic result, which only non-semantic instructions may name, and no phi can carry. */
static inline bool gives_value(const Inst *inst)
{
    return inst->type && inst->type->op != SpvOpTypeVoid && !is_extended(inst, SET_NON_SEMANTIC);
}

static inline Inst *terminator(const Block *block)
{
    return block->body.last;
}

static inline Block *entry_block(const Function *function)
{
    return function->blocks.items[0];
}

static inline Function *as_function(Inst *def)
{
    return (Function *)def;
}

/* What stands for `inst` now, which is `inst` itself unless it was replaced. The result may be erased. */
static inline Inst *current_value(Inst *inst)
{
    while (is_erased(inst) && inst->replacement)
        inst = inst->replacement;
    return inst;
}

/* Operands as arguments, for the functions that make instructions. */
typedef struct Arg {
    Inst *def;
    uint32_t literal;
} Arg;

typedef struct Args {
    const Arg *items;
    uint32_t count;
} Args;

typedef VEC(Arg) ArgVec;

#define ID(inst) ((Arg){.def = (inst)})
#define LITERAL(word) ((Arg){.literal = (word)})
#define ARGS(...) ((Args){(const Arg[]){__VA_ARGS__}, sizeof((const Arg[]){__VA_ARGS__}) / sizeof(Arg)})
#define ARGS_OF(vec) ((Args){(vec).items, (vec).count})
#define NO_ARGS ((Args){0})

static inline Arg operand_as_arg(const Operand *operand)
{
    return operand->def ? ID(operand->def) : LITERAL(operand->literal);
}

/* Appends operands `first` up to `end` of `inst`, or as many of them as it has. */
static inline void args_append(Arena *arena, ArgVec *args, const Inst *inst, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end && i < inst->count; i++)
        vec_push(arena, *args, operand_as_arg(&inst->operands[i]));
}

Module *ir_new_module(Job *job);
Function *ir_new_function(Module *module);

/* The block belongs to no function until it is given to cfg_add_block(). */
Block *ir_new_block(Module *module);

/* An instruction in no list, with `count` operands that are all the literal 0. */
Inst *ir_new(Module *module, uint32_t op, Inst *type, uint32_t count);
Inst *ir_make(Module *module, uint32_t op, Inst *type, Args args);

/* The same, but its operands are not among their definitions' uses, which therefore do not notice it. */
Inst *ir_make_unlinked(Module *module, uint32_t op, Inst *type, Args args);

/* An OpString. The text is not copied. */
Inst *ir_new_string(Module *module, const char *text);

/* A copy in no list, with the same decorations and location. Its operands are not yet among their definitions' uses:
 * redirect them by assigning to `def`, and then call ir_link_operands(). */
Inst *ir_clone_unlinked(Module *module, const Inst *inst);
void ir_link_operands(Inst *inst);
void ir_unlink_operands(Inst *inst);

/* Makes each operand the first of its definition's uses, whether or not it was among them. */
void ir_relink_operands(Inst *inst);

/* A copy whose operands are linked, and name their substitutes where they have any. */
Inst *ir_clone_through(Module *module, const Inst *inst, const IdMap *substitutes);

void ir_set_operand(Operand *operand, Inst *def);
void ir_append_operand(Module *module, Inst *inst, Arg value);

/* Removes an operand by moving the last one into its place. */
void ir_swap_remove_operand(Inst *inst, uint32_t index);
void ir_replace_uses(Inst *old, Inst *replacement);

/* `before` may be NULL, for the end. */
void list_insert(InstList *list, Inst *before, Inst *inst);
void list_remove(InstList *list, Inst *inst);

/* Adds `inst` to the end of the block's phis or body, or of its function's variables, as the opcode asks. */
void ir_append(Block *block, Inst *inst);
void ir_add_global(Module *module, Inst *inst);
void ir_detach(Module *module, Inst *inst);
void ir_erase(Module *module, Inst *inst, Inst *replacement);

uint32_t ir_extended_traits(const Inst *inst); /* of an OpExtInst */

/* The traits of the opcode, refined for extended instructions. */
static inline uint32_t ir_traits(const Inst *inst)
{
    return inst->op == SpvOpExtInst ? ir_extended_traits(inst) : opcode_traits(inst->op);
}

bool ir_has_capability(const Module *module, uint32_t capability);

/* Whether the module declares it, or another that implies it. DXC leaves out Shader where Geometry or the like does. */
bool ir_enables_capability(const Module *module, uint32_t capability);

/* Fails the job with an error about `inst`, which breaks a rule of SPIR-V. */
_Noreturn void ir_reject(const Module *module, const Inst *inst, const char *code, const char *format, ...)
    PRINTF_LIKE(4);

/* Side tables by id. They grow on demand, and an instruction that was never set gives zero.
 *
 * Most ids belong to erased instructions, and most maps are about few of the others, so a map is made of pages, and
 * only those that are written exist. */
enum {
    IDS_PER_PAGE = 32,
};

typedef struct IdPage {
    void *items[IDS_PER_PAGE];
} IdPage;

struct IdMap {
    IdPage **pages;
    uint32_t capacity;
};

typedef struct IdNumbers {
    uint32_t *items;
    uint32_t capacity;
} IdNumbers;

void *ir_grow_side_table(Arena *arena, void *items, uint32_t *capacity, uint32_t id, size_t item_size);

IdPage *map_add_page(Arena *arena, IdMap *map, const Inst *inst);

static inline IdPage *map_page(const IdMap *map, const Inst *inst)
{
    return inst->id / IDS_PER_PAGE < map->capacity ? map->pages[inst->id / IDS_PER_PAGE] : NULL;
}

static inline void *map_get(const IdMap *map, const Inst *inst)
{
    const IdPage *page = map_page(map, inst);
    return page ? page->items[inst->id % IDS_PER_PAGE] : NULL;
}

static inline void map_set(Arena *arena, IdMap *map, const Inst *inst, void *value)
{
    IdPage *page = map_page(map, inst);
    (page ? page : map_add_page(arena, map, inst))->items[inst->id % IDS_PER_PAGE] = value;
}

/* For a table that much of the code will be in. Growing by steps would leave each smaller copy behind. */
static inline void numbers_reserve(Arena *arena, IdNumbers *numbers, const Module *module)
{
    if (!numbers->capacity)
        numbers->items = ir_grow_side_table(arena, NULL, &numbers->capacity, module->insts.count, sizeof(uint32_t));
}

static inline uint32_t number_get(const IdNumbers *numbers, const Inst *inst)
{
    return inst->id < numbers->capacity ? numbers->items[inst->id] : 0;
}

static inline void number_set(Arena *arena, IdNumbers *numbers, const Inst *inst, uint32_t value)
{
    if (inst->id >= numbers->capacity)
        numbers->items = ir_grow_side_table(arena, numbers->items, &numbers->capacity, inst->id, sizeof value);
    numbers->items[inst->id] = value;
}

#endif
