#include "opt/context/options.h"

#include <assert.h>

static const OptionInfo option_table[] = {
    {"--passes", "pipeline", OPTION_STEPS, offsetof(Options, pipeline), "TEXT",
     "Run these presets and passes, such as 'inline{budget=8},adce'", OPERATION_OPTIMIZE},
    {"--debug-info", "debugInfo", OPTION_CHOICE, offsetof(Options, debug_info), "keep|lines|strip|split",
     "Keep debug info true (the default), keep only lines, remove it, or move it to a twin", OPERATION_OPTIMIZE},
    {"--keep-names", "keepNames", OPTION_BOOLEAN, offsetof(Options, keep_names), NULL,
     "Keep the names that reflection needs, whatever else is removed", OPERATION_OPTIMIZE},
    {"--reflection", "reflection", OPTION_BOOLEAN, offsetof(Options, reflection), NULL,
     "Add the module's interface to each result that is JSON", OPERATION_OPTIMIZE},
    {"--drop-shader-debug-info", "dropShaderDebugInfo", OPTION_BOOLEAN, offsetof(Options, drop_shader_debug_info), NULL,
     "Remove NonSemantic.Shader.DebugInfo, and leave OpName, OpLine and OpSource", OPERATION_OPTIMIZE},
    {"--source-prefix-map", "sourcePrefixMap", OPTION_LINES, offsetof(Options, source_prefix_map), "OLD=NEW",
     "Replace the start of paths in debug info; may be repeated", OPERATION_OPTIMIZE},
    {"--specialize", "specConstants", OPTION_VALUES, offsetof(Options, spec_constants), "ID=VALUE,...",
     "Fix these spec constants, by id or name, and leave the others open", OPERATION_OPTIMIZE},
    {"--spec-defaults", "specDefaults", OPTION_VALUES, offsetof(Options, spec_defaults), "ID=VALUE,...",
     "Give these spec constants new defaults, and leave them open", OPERATION_OPTIMIZE},
    {"--target-env", "targetEnv", OPTION_TEXT, offsetof(Options, target_env), "ENV",
     "The target, by spirv-opt's names, such as vulkan1.3", OPERATION_VALIDATE},
    {"--preserve-bindings", "preserveBindings", OPTION_BOOLEAN, offsetof(Options, preserve_bindings), NULL,
     "Keep resources that have a binding, even if unused", OPERATION_OPTIMIZE},
    {"--preserve-interface", "preserveInterface", OPTION_BOOLEAN, offsetof(Options, preserve_interface), NULL,
     "Keep entry points' interface variables, even if unused", OPERATION_OPTIMIZE},
    {"--preserve-spec-constants", "preserveSpecConstants", OPTION_BOOLEAN, offsetof(Options, preserve_spec_constants),
     NULL, "Keep spec constants, even if unused", OPERATION_OPTIMIZE},
    {"--live-locations", "liveLocations", OPTION_TEXT, offsetof(Options, live_locations), "N,N-N,...",
     "For dead-output-stores: the locations that the next stage reads, or 'none'", OPERATION_OPTIMIZE},
    {"--live-built-ins", "liveBuiltIns", OPTION_TEXT, offsetof(Options, live_built_ins), "NAME,...",
     "Likewise, which of PointSize, ClipDistance and CullDistance are read", OPERATION_OPTIMIZE},
    {"--strict-float", "strictFloat", OPTION_BOOLEAN, offsetof(Options, strict_float), NULL,
     "Change no float result, even where the module allows it", OPERATION_OPTIMIZE},
    {"--warnings", "warnings", OPTION_VALUES, offsetof(Options, warnings), "CODE=LEVEL,...",
     "Set a code, or 'all', to off, on, warning or error", OPERATION_VALIDATE},
    {"--warnings-as-errors", "warningsAsErrors", OPTION_BOOLEAN, offsetof(Options, warnings_as_errors), NULL,
     "Reject a module that has warnings", OPERATION_VALIDATE},
    {"--remarks", "remarks", OPTION_BOOLEAN, offsetof(Options, remarks), NULL,
     "Say what was optimized, and what was not and why", OPERATION_OPTIMIZE},
    {"--max-id-bound", "maxIdBound", OPTION_LIMIT, offsetof(Options, max_id_bound), "N",
     "Fail if an output's id bound would be above N", OPERATION_OPTIMIZE},
    {"--rewrite-limit", "rewriteLimit", OPTION_LIMIT, offsetof(Options, rewrite_limit), "N",
     "Make only the first N rewrites, to bisect a miscompile", OPERATION_OPTIMIZE},
    {"--skip-validation", "skipValidation", OPTION_BOOLEAN, offsetof(Options, skip_validation), NULL,
     "Check only what the passes rely on", OPERATION_LINT},
    {"--unlegalized", "unlegalized", OPTION_BOOLEAN, offsetof(Options, is_unlegalized), NULL,
     "The input is what an HLSL front end wrote, so legalize it before all else", OPERATION_LINT},
    {"--validate-after-all", "validateAfterAll", OPTION_BOOLEAN, offsetof(Options, validate_after_all), NULL,
     "Verify the module after each pass, and name a pass at fault", OPERATION_OPTIMIZE},
};

static const StepFlag step_flag_table[] = {
    {"-O", "O", "Optimize for speed"},
    {"-Os", "Os", "Optimize for size"},
    {"-Og", "Og", "Clean up, and leave variables visible and lines steppable"},
    {"--legalize-hlsl", "legalize-hlsl", "Turn an HLSL front end's output into valid Vulkan SPIR-V"},
};

static_assert(sizeof(DebugInfoMode) == sizeof(unsigned), "a choice is stored as an unsigned");

const char *operation_name(Operation operation)
{
    static const char *const names[] = {
        [OPERATION_VALIDATE] = "validate",
        [OPERATION_LINT] = "lint",
        [OPERATION_OPTIMIZE] = "optimize",
    };
    return names[operation];
}

const OptionInfo *option_at(size_t index)
{
    return index < sizeof option_table / sizeof *option_table ? &option_table[index] : NULL;
}

const StepFlag *step_flag_at(size_t index)
{
    return index < sizeof step_flag_table / sizeof *step_flag_table ? &step_flag_table[index] : NULL;
}

static const void *field(const Options *options, const OptionInfo *option)
{
    return (const char *)options + option->offset;
}

static void *mutable_field(Options *options, const OptionInfo *option)
{
    return (char *)options + option->offset;
}

static Span choice_name(const OptionInfo *option, unsigned choice)
{
    Span names = span_of(option->value);
    for (; choice > 0; choice--)
        span_take_until(&names, '|');
    return names.size > 0 ? span_take_until(&names, '|') : (Span){0};
}

bool option_is_set(const Options *options, const OptionInfo *option)
{
    switch (option->kind) {
    case OPTION_BOOLEAN:
        return option_get_boolean(options, option);
    case OPTION_LIMIT:
        return option_get_limit(options, option).is_set;
    case OPTION_CHOICE:
        return *(const unsigned *)field(options, option) != 0;
    default:
        return *(const char *const *)field(options, option) != NULL;
    }
}

bool option_get_boolean(const Options *options, const OptionInfo *option)
{
    assert(option->kind == OPTION_BOOLEAN);
    return *(const bool *)field(options, option);
}

void option_set_boolean(Options *options, const OptionInfo *option, bool value)
{
    assert(option->kind == OPTION_BOOLEAN);
    *(bool *)mutable_field(options, option) = value;
}

Limit option_get_limit(const Options *options, const OptionInfo *option)
{
    assert(option->kind == OPTION_LIMIT);
    return *(const Limit *)field(options, option);
}

void option_set_limit(Options *options, const OptionInfo *option, uint64_t value)
{
    assert(option->kind == OPTION_LIMIT);
    *(Limit *)mutable_field(options, option) = (Limit){true, value};
}

Span option_get_text(const Options *options, const OptionInfo *option)
{
    assert(option->kind != OPTION_BOOLEAN && option->kind != OPTION_LIMIT);
    if (option->kind == OPTION_CHOICE)
        return choice_name(option, *(const unsigned *)field(options, option));
    const char *text = *(const char *const *)field(options, option);
    return text ? span_of(text) : (Span){0};
}

bool option_set_text(Options *options, const OptionInfo *option, const char *text)
{
    assert(option->kind != OPTION_BOOLEAN && option->kind != OPTION_LIMIT);
    if (option->kind != OPTION_CHOICE) {
        *(const char **)mutable_field(options, option) = text;
        return true;
    }
    for (unsigned choice = 0; choice_name(option, choice).data; choice++) {
        if (span_equals(choice_name(option, choice), text)) {
            *(unsigned *)mutable_field(options, option) = choice;
            return true;
        }
    }
    return false;
}

static bool option_matches(const Options *a, const Options *b, const OptionInfo *option)
{
    if (option_is_set(a, option) != option_is_set(b, option))
        return false;
    if (option->kind == OPTION_BOOLEAN || !option_is_set(a, option))
        return true;
    if (option->kind == OPTION_LIMIT)
        return option_get_limit(a, option).value == option_get_limit(b, option).value;
    return spans_equal(option_get_text(a, option), option_get_text(b, option));
}

bool options_match_but_for_constants(const Options *a, const Options *b)
{
    for (size_t i = 0; option_at(i); i++) {
        if (option_at(i)->offset != offsetof(Options, spec_constants) && !option_matches(a, b, option_at(i)))
            return false;
    }
    return true;
}
