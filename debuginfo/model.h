/* What the manager knows. Private to debuginfo/. */
#ifndef DEBUGINFO_MODEL_H
#define DEBUGINFO_MODEL_H

#include "debuginfo/debuginfo.h"

#include <string.h>

/* NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100 number their instructions alike. */
typedef enum DebugOp {
    DEBUG_INFO_NONE = 0,
    DEBUG_COMPILATION_UNIT = 1,
    DEBUG_TYPE_BASIC = 2,
    DEBUG_TYPE_POINTER = 3,
    DEBUG_TYPE_QUALIFIER = 4,
    DEBUG_TYPE_ARRAY = 5,
    DEBUG_TYPE_VECTOR = 6,
    DEBUG_TYPEDEF = 7,
    DEBUG_TYPE_FUNCTION = 8,
    DEBUG_TYPE_ENUM = 9,
    DEBUG_TYPE_COMPOSITE = 10,
    DEBUG_TYPE_MEMBER = 11,
    DEBUG_TYPE_INHERITANCE = 12,
    DEBUG_TYPE_PTR_TO_MEMBER = 13,
    DEBUG_TYPE_TEMPLATE = 14,
    DEBUG_TYPE_TEMPLATE_PARAMETER = 15,
    DEBUG_TYPE_TEMPLATE_TEMPLATE_PARAMETER = 16,
    DEBUG_TYPE_TEMPLATE_PARAMETER_PACK = 17,
    DEBUG_GLOBAL_VARIABLE = 18,
    DEBUG_FUNCTION_DECLARATION = 19,
    DEBUG_FUNCTION = 20,
    DEBUG_LEXICAL_BLOCK = 21,
    DEBUG_LEXICAL_BLOCK_DISCRIMINATOR = 22,
    DEBUG_SCOPE = 23,
    DEBUG_NO_SCOPE = 24,
    DEBUG_INLINED_AT = 25,
    DEBUG_LOCAL_VARIABLE = 26,
    DEBUG_INLINED_VARIABLE = 27,
    DEBUG_DECLARE = 28,
    DEBUG_VALUE = 29,
    DEBUG_OPERATION = 30,
    DEBUG_EXPRESSION = 31,
    DEBUG_MACRO_DEF = 32,
    DEBUG_MACRO_UNDEF = 33,
    DEBUG_IMPORTED_ENTITY = 34,
    DEBUG_SOURCE = 35,
    DEBUG_MODULE_INTEL = 36,
    DEBUG_FUNCTION_DEFINITION = 101,
    DEBUG_SOURCE_CONTINUED = 102,
    DEBUG_LINE = 103,
    DEBUG_NO_LINE = 104,
    DEBUG_BUILD_IDENTIFIER = 105,
    DEBUG_STORAGE_PATH = 106,
    DEBUG_ENTRY_POINT = 107,
    DEBUG_TYPE_MATRIX = 108,
    DEBUG_TYPE_VECTOR_ID = 109,
    DEBUG_TYPE_COOPERATIVE_MATRIX = 110,
} DebugOp;

/* Operand positions that are used by name. Variables and functions share the first six. */
enum {
    OPERAND_NAME = 0,
    OPERAND_TYPE = 1,
    OPERAND_SOURCE = 2,
    OPERAND_LINE = 3,
    OPERAND_COLUMN = 4,
    OPERAND_PARENT = 5,
    OPERAND_LOCAL_FLAGS = 6,
    OPERAND_GLOBAL_STORAGE = 7,
    OPERAND_MEMBER_FLAGS = 7,
    OPERAND_OPENCL_MEMBER_FLAGS = 8,
    OPERAND_FIRST_MEMBER = 9,
    OPERAND_OPENCL_DEFINITION = 9,
    FIRST_DEBUG_OPERAND_WORD = 5,
    DEEPEST_PATH = 16, /* parts nested deeper than this are not told apart */
};

enum {
    OPERATION_DEREF = 0,
    FLAG_IS_LOCAL = 0x04,
    FLAG_ARTIFICIAL = 0x20,
    FLAG_STATIC_MEMBER = 0x200,
};

typedef enum Dialect {
    DIALECT_NONE, /* OpLine and OpName alone */
    DIALECT_SHADER,
    DIALECT_OPENCL,
} Dialect;

typedef struct DebugNode DebugNode;
typedef struct Scope Scope;
typedef struct Site Site;
typedef struct InlinedCall InlinedCall;
typedef struct Variable Variable;
typedef struct Source Source;
typedef struct Shape Shape;

/* What an operand must be. The letters spell the signatures in nodes.c. */
typedef enum OperandKind {
    ROLE_ANY = '?',
    ROLE_STRING = 's',
    ROLE_FILE = 'f',   /* a string that names one */
    ROLE_NUMBER = 'n', /* a literal in OpenCL's dialect, and a constant in the other */
    ROLE_LINE = 'l',
    ROLE_COLUMN = 'k',
    ROLE_CONSTANT = 'c',
    ROLE_TYPE = 't',
    ROLE_SOURCE = 'S',
    ROLE_SCOPE = 'P',
    ROLE_MEMBER = 'm',
    ROLE_DECLARATION = 'd',
} OperandKind;

/* A node, an instruction of the module, or, if both are NULL, a number. */
typedef struct NodeOperand {
    DebugNode *node;
    Inst *inst;
    uint32_t number;
    OperandKind role;
} NodeOperand;

/* A debug instruction that describes the source: a type, function, scope, variable and so on. */
struct DebugNode {
    uint32_t op;
    uint32_t index; /* in DebugInfo.nodes */
    uint32_t count;
    bool looks_ahead; /* it was an OpExtInstWithForwardRefsKHR */
    bool on_demand;   /* written only if something names it */
    NodeOperand *operands;
    union {
        Scope *scope;
        Variable *variable;
        Source *source;
        InlinedCall *call;
        DebugNode *continuation; /* of a DebugSourceContinued, the next one */
    };
    Shape *shape; /* of a type */
};

struct Source {
    Inst *file;      /* an OpString */
    DebugNode *node; /* the DebugSource, or NULL if only OpLine names the file */
    DebugNode *continuation;
    Words line_lengths; /* empty if the text is not embedded */
};

/* The work that lowering has done for a variable or a layout, and its fair share. See lower/budget.c. */
typedef struct WorkQuota {
    uint64_t spent;
    uint64_t share;
} WorkQuota;

struct Scope {
    DebugNode *node;
    Scope *parent;             /* NULL at a function, and outside functions */
    Scope *function;           /* the outermost of the parents */
    uint32_t depth;            /* how many parents it has */
    VEC(Variable *) variables; /* those that records describe */
    Insts globals;             /* of a function: the described global variables that it uses */

    /* Lowering's own. */
    struct SiteState *shown_site;
    struct SiteState *abridged_site; /* the one copy whose abridged variables may be on show */
    struct Showing *showings;
    const Inst *last_inst;
    uint32_t clock;
    bool shows_values;
};

/* One inlined copy of a function. */
struct InlinedCall {
    uint32_t index;
    uint32_t line;
    Site *caller;
    uint32_t copy_stamp;
    InlinedCall *copy;
};

/* A scope within one copy of its function. Interned. */
struct Site {
    Scope *scope;
    InlinedCall *call; /* NULL if the copy is not inlined */
    Site *parent;

    /* Lowering's own. */
    struct SiteState *state;
    uint32_t sweep;
};

struct Variable {
    DebugNode *node;
    Scope *scope;
    uint32_t index; /* in its scope's variables */
    bool described;
    bool is_dropped; /* some of its records were shed, so the rest mean nothing */
    Inst *global;    /* for the stand-in of a global, its memory */

    /* Lowering's own. */
    struct Layout *layout;
    const struct Fact **shown; /* by slot, or NULL until one has been stated */
    WorkQuota account;
    uint32_t entries; /* the DebugValues and DebugDeclares written for it */
    bool has_shown_value;
    bool is_abridged; /* shown only where it is assigned or used */
};

/* The structure of a debug type. */
struct Shape {
    uint32_t count;  /* of parts; 0 if it has none, or if they cannot be told apart */
    uint32_t leaves; /* scalars in all, saturating */
    Shape *element;  /* if all parts are alike */
    Shape **members; /* otherwise */
};

enum {
    LOCATIONS_PER_PAGE = 128,
};

typedef struct Location {
    Source *source; /* NULL if there is no line */
    uint32_t line;
    uint32_t line_end;
    uint32_t column;
    uint32_t column_end;
    Site *site;
    uint32_t copy_stamp;
    LocationId copy;
    LocationId origin; /* where there is no line: the location with one that the code came from, or 0 */
    bool is_hoisted;
} Location;

typedef struct IndexPath {
    const uint32_t *indexes;
    uint32_t depth;
} IndexPath;

static inline bool path_starts_with(IndexPath path, IndexPath start)
{
    return start.depth <= path.depth &&
           (!start.depth || memcmp(path.indexes, start.indexes, start.depth * sizeof *path.indexes) == 0);
}

static inline bool same_path(IndexPath a, IndexPath b)
{
    return a.depth == b.depth && path_starts_with(a, b);
}

typedef enum RecordKind {
    RECORD_DECLARE,      /* a part of `variable` lives at `pointer` */
    RECORD_VALUE,        /* a part of `variable` is assigned `value` */
    RECORD_STORE,        /* `*pointer` is assigned `value` */
    RECORD_HINT,         /* `*pointer` equals `value` */
    RECORD_RESTORED,     /* the memory at `pointer` is right again */
    RECORD_NOT_RESTORED, /* it would have been, had it not missed another store */
} RecordKind;

/* A record is not a use: its pointer and value may be replaced or erased. A NULL value is unknown. An instruction's
 * records form a ring, and it points at the last. */
struct DebugRecord {
    DebugRecord *next;
    RecordKind kind;
    LocationId location;
    Inst *pointer;
    Inst *value;
    Variable *variable;
    Site *home; /* the variable's scope, in the copy that the record is about */
    IndexPath path;
    DebugNode *expression; /* if it is not empty */
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

#define for_each_record(record, inst)                                                                                  \
    for (DebugRecord *record = (inst)->records ? (inst)->records->next : NULL; record;                                 \
         record = record == (inst)->records ? NULL : record->next)

// NOLINTEND(bugprone-macro-parentheses)

typedef struct MemberName {
    struct MemberName *next;
    uint32_t member;
    const char *text;
} MemberName;

/* Where a variable that came from splitting sits in the one that was split. */
typedef struct Origin {
    Inst *whole;
    uint32_t index;
} Origin;

struct DebugInfo {
    Module *module;
    Arena *arena;
    const Input *input;
    Dialect dialect;
    Inst *import;
    bool needs_101; /* some node does */

    VEC(DebugNode *) nodes;
    VEC(Scope *) scopes;
    VEC(Variable *) variables;
    VEC(Site *) sites;
    Table sites_by_key;
    VEC(Location *) location_pages; /* inlining multiplies them, and an array would leave a copy behind as it grew */
    uint32_t location_count;
    uint32_t call_count;
    uint32_t clone_count;
    uint32_t sweep_count;
    uint32_t described_variables;
    uint32_t input_entries; /* its DebugValues and DebugDeclares */
    bool has_mirrors;       /* some DebugValue stands just before a store of its value; see lift/mirrors.c */
    bool has_shed;
    bool has_stale_buffer;
    int64_t spare_records;        /* that may yet be cloned, beyond those that cloned code pays for */
    VEC(const InputItem *) notes; /* OpSource, OpModuleProcessed and the like, which pass through */

    IdMap names;        /* char */
    IdMap member_names; /* MemberName */
    IdMap definitions;  /* from an OpFunction to its Scope */
    IdMap descriptions; /* from a global variable to its DebugGlobalVariable */
    IdMap origins;      /* Origin */
    IdMap untracked;    /* the local OpVariables that some shed record assigned */
    IdMap unmended;     /* the global OpVariables that miss a store which no other overwrites */

    DebugNode *none;
    DebugNode *unknown_type;
    DebugNode *unknown_length; /* NULL without a compilation unit */
    DebugNode *empty_expression;
    DebugNode *deref_expression;
};

DebugNode *node_new(DebugInfo *info, uint32_t op, uint32_t count);

/* The nodes that stand in where there is nothing to say. */
void nodes_add_placeholders(DebugInfo *info);
void nodes_add_unknown_length(DebugInfo *info);

/* Tolerant of missing and mistyped operands, which give NULL or 0. */
DebugNode *node_operand(const DebugNode *node, uint32_t index);
uint32_t node_number(const DebugNode *node, uint32_t index);
const char *node_text(const DebugNode *node, uint32_t index);

bool node_is_type(const DebugNode *node);
bool node_is_scope(const DebugNode *node);

/* Whether NonSemantic.Shader.DebugInfo.100 cannot express it. */
bool node_needs_101(const DebugNode *node);

/* One OperandKind for each operand. Those after `|` are optional, and a final `*` repeats the last. NULL if `op` is
 * unknown.
 */
const char *debug_op_signature(uint32_t op, Dialect dialect);
bool debug_op_is_in_code(uint32_t op);

Shape *shape_of(DebugInfo *info, DebugNode *type);
bool shapes_match(const Shape *a, const Shape *b);

static inline Shape *shape_part(const Shape *shape, uint32_t index)
{
    return shape->element ? shape->element : shape->members[index];
}

/* The file that a scope is in, or NULL. */
Source *scope_source(const Scope *scope);

Site *site_for(DebugInfo *info, Scope *scope, InlinedCall *call);
InlinedCall *call_new(DebugInfo *info, uint32_t line, Site *caller);
LocationId location_add(DebugInfo *info, Location location);

/* Adds location 0, which is nowhere. */
void locations_begin(DebugInfo *info);

static inline Location *location_of(const DebugInfo *info, LocationId id)
{
    return &info->location_pages.items[id / LOCATIONS_PER_PAGE][id % LOCATIONS_PER_PAGE];
}

static inline bool same_line(const Location *a, const Location *b)
{
    return a->source == b->source && a->line == b->line && a->line_end == b->line_end && a->column == b->column &&
           a->column_end == b->column_end;
}

/* Gives the variable a place among its scope's. */
void variable_describe(DebugInfo *info, Variable *variable);

void record_append(Inst *position, DebugRecord *record);

/* An instruction that was never in the code, and only says what a value or a pointer means. */
Inst *make_ghost(DebugInfo *info, uint32_t op, Inst *type, Args args);

/* Thins out a long run of records, and gives up whatever can then no longer be shown truly. */
void records_shed(DebugInfo *info, const Inst *position);

/* Before lowering: takes the variables that were given up out of their scopes. */
void remove_dropped_variables(DebugInfo *info);

/* What stands for `value` now, or NULL if a rewrite on the way kept only some of its components. */
static inline Inst *trusted_value(Inst *value)
{
    for (; !(value->flags & INST_NARROWED); value = value->replacement) {
        if (!is_erased(value) || !value->replacement)
            return value;
    }
    return NULL;
}

/* A part of the memory that a variable had before any splitting. */
typedef struct MemoryPart {
    Inst *root;
    uint32_t indexes[DEEPEST_PATH];
    uint32_t depth;
    bool is_exact; /* otherwise it is somewhere inside what the indexes lead to */
} MemoryPart;

/* The root is NULL unless the pointer, which may be NULL too, leads to a variable or a parameter. */
void resolve_address(const DebugInfo *info, Inst *pointer, MemoryPart *address);

#endif
