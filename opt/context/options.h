/* The options of one job, and the one table from which flags, request parameters and --help follow. */
#ifndef OPT_CONTEXT_OPTIONS_H
#define OPT_CONTEXT_OPTIONS_H

#include "base/span.h"

#include <stdint.h>

typedef enum DebugInfoMode {
    DEBUG_INFO_KEEP,
    DEBUG_INFO_LINES,
    DEBUG_INFO_STRIP,
    DEBUG_INFO_SPLIT,
} DebugInfoMode;

/* Every JSON reader and writer keeps a whole number up to this one exact. */
#define LARGEST_OPTION_NUMBER UINT64_C(999999999999999)

/* What is done with a module. Each takes the options of those before it, and more. */
typedef enum Operation {
    OPERATION_VALIDATE,
    OPERATION_LINT,
    OPERATION_OPTIMIZE,
} Operation;

/* Its name as a method and as a command. */
const char *operation_name(Operation operation);

typedef struct Limit {
    bool is_set;
    uint64_t value;
} Limit;

/* All zeroes is the default. */
typedef struct Options {
    const char *pipeline;          /* presets and passes, such as "inline{budget=8},adce"; NULL or "" runs no pass */
    const char *target_env;        /* one of spirv-opt's names, or NULL */
    const char *spec_constants;    /* "ID=VALUE,...": the spec constants to fix, by id or name; or NULL */
    const char *spec_defaults;     /* likewise, new defaults for spec constants that stay open */
    const char *source_prefix_map; /* "OLD=NEW", one to a line, or NULL */
    const char *warnings;          /* "CODE=LEVEL,...", or NULL */
    const char *live_locations;    /* "0,2-5" or "none": the outputs that the next stage reads; NULL for all */
    const char *live_built_ins;    /* likewise, by name or number */
    Limit rewrite_limit;           /* over the whole pipeline */
    Limit max_id_bound;
    DebugInfoMode debug_info;
    bool drop_shader_debug_info; /* NonSemantic.Shader.DebugInfo alone */
    bool strict_float;           /* no rewrite may change a float result, even where the module allows it */
    bool preserve_bindings;
    bool preserve_interface;
    bool preserve_spec_constants;
    bool keep_names;
    bool reflection; /* the answer also describes the interface */
    bool remarks;    /* say what was done, and what was missed and why */
    bool warnings_as_errors;
    bool skip_validation;
    bool is_unlegalized;
    bool validate_after_all;
} Options;

typedef enum OptionKind {
    OPTION_BOOLEAN, /* a bool field */
    OPTION_CHOICE,  /* an enum field, set by the name of one of its values */
    OPTION_TEXT,    /* a string field, which optimizer_check_options judges */
    OPTION_STEPS,   /* the same, but repeated flags add to it instead of replacing it */
    OPTION_VALUES,  /* likewise, for "KEY=VALUE,...", which a request gives as an object */
    OPTION_LINES,   /* likewise, for lines, which a request gives as an array */
    OPTION_LIMIT,   /* a Limit field */
} OptionKind;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are in the order in which a row reads best
typedef struct OptionInfo {
    const char *flag;
    const char *parameter; /* its name in a request */
    OptionKind kind;
    size_t offset;     /* of its field in Options */
    const char *value; /* what --help shows after the flag; for a choice, the names in the enum's order, as "a|b" */
    const char *help;
    Operation first_operation; /* the first that takes it */
} OptionInfo;

/* A flag that stands for pipeline text, such as -O. */
typedef struct StepFlag {
    const char *flag;
    const char *steps;
    const char *help;
} StepFlag;

/* Both give NULL past the last row. */
const OptionInfo *option_at(size_t index);
const StepFlag *step_flag_at(size_t index);

static inline bool option_applies(const OptionInfo *option, Operation operation)
{
    return operation >= option->first_operation;
}

/* Whether it differs from the default. */
bool option_is_set(const Options *options, const OptionInfo *option);

bool option_get_boolean(const Options *options, const OptionInfo *option);
void option_set_boolean(Options *options, const OptionInfo *option, bool value);

Limit option_get_limit(const Options *options, const OptionInfo *option);
void option_set_limit(Options *options, const OptionInfo *option, uint64_t value);

/* For the other kinds. The text has no NUL after it, and is absent if the option is unset. */
Span option_get_text(const Options *options, const OptionInfo *option);

/* `text` must outlive `options`. Returns false if the option is a choice and `text` is none of its names. */
bool option_set_text(Options *options, const OptionInfo *option, const char *text);

/* Whether jobs with these options could be variants of one prepared module. */
bool options_match_but_for_constants(const Options *a, const Options *b);

#endif
