/* What a job comes to. */
#ifndef OPT_CONTEXT_RESULT_H
#define OPT_CONTEXT_RESULT_H

#include "base/sha256.h"
#include "spirv/job/costs.h"
#include "spirv/job/diagnostic.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum Outcome {
    OUTCOME_DONE,
    OUTCOME_REJECTED,       /* the module is at fault, or has a warning that was made an error */
    OUTCOME_BAD_OPTIONS,    /* the options are at fault */
    OUTCOME_OUT_OF_MEMORY,  /* the system, or the optimizer's memory limit, refused */
    OUTCOME_INTERNAL_ERROR, /* a pass broke an invariant of the IR */
} Outcome;

typedef struct ModuleStats {
    uint32_t bytes;
    uint32_t instructions; /* those inside functions, less debug ones */
    uint32_t functions;
    uint32_t variables; /* source-level local variables that show a value somewhere */
} ModuleStats;

typedef struct PassStats {
    const char *name;
    uint64_t rewrites;
    uint32_t instructions_before; /* these two are counted only with remarks, and are otherwise 0 */
    uint32_t instructions_after;
} PassStats;

typedef struct Stats {
    ModuleStats before;
    ModuleStats after;
    const PassStats *passes; /* in the order in which they ran */
    size_t pass_count;
    Costs costs; /* of the output; counted only with remarks */
} Stats;

/* An instruction of a shipped module, in one of the ways that drivers and validation layers name it. */
typedef enum PlaceKind {
    PLACE_ID,
    PLACE_INSTRUCTION_INDEX, /* from 0, the first after the header */
    PLACE_WORD_OFFSET,       /* of any of its words, from the start of the header */
} PlaceKind;

typedef struct Place {
    PlaceKind kind;
    uint32_t number;
} Place;

/* Names shift every index and offset after them. */
typedef enum ShippedNames {
    NAMES_AS_TWIN_SAYS,
    NAMES_STRIPPED,
    NAMES_KEPT,
} ShippedNames;

typedef struct SymbolQuery {
    const Place *places;
    size_t place_count;
    ShippedNames names;
    Span shipped;    /* the module itself, if it is at hand. Its own names then count, whatever the twin's are */
    bool is_unsplit; /* in place of a twin there is a module with debug info, and the places are its own */
} SymbolQuery;

typedef struct Symbol {
    const char *opcode; /* NULL if the module has no such place */
    Frames frames;      /* none outside functions */
} Symbol;

/* The most that a twin tells. */
typedef enum TwinContent {
    TWIN_NAMES,    /* or nothing at all */
    TWIN_LANGUAGE, /* OpSource, which compilers write even without debug info */
    TWIN_LINES,
    TWIN_VARIABLES,
} TwinContent;

typedef struct TwinSummary {
    TwinContent content;
    bool ships_names;
    char code_hash[HASH_TEXT_SIZE]; /* the one that it holds; empty if it is no twin */
} TwinSummary;

/* What the pass analyze-live-inputs found that the module reads. Both lists ascend. */
typedef struct LiveInputs {
    bool is_known; /* whether that pass ran */
    const uint32_t *locations;
    size_t location_count;
    const uint32_t *built_ins; /* of PointSize, ClipDistance and CullDistance; any other always counts as live */
    size_t built_in_count;
} LiveInputs;

/* Everything here belongs to the Optimizer, and lasts until its next job. */
typedef struct Result {
    Outcome outcome; /* anything but OUTCOME_DONE comes with an error diagnostic, and with no module */
    Span module;
    Span debug_module;     /* the twin, for DEBUG_INFO_SPLIT; empty if the input has no debug info */
    const Symbol *symbols; /* from optimizer_symbolize(), one for each place */
    const Diagnostic *diagnostics;
    size_t diagnostic_count;
    Stats stats;
    LiveInputs live_inputs;
} Result;

#endif
