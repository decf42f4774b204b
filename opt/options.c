#include "opt/options.h"

#include <assert.h>
#include <string.h>

static const OptionInfo option_table[] = {
    {"--passes", "pipeline", OPTION_STEPS, offsetof(Options, pipeline), "TEXT",
     "Run these presets and passes, such as 'inline{budget=8},adce'"},
    {"--debug-info", "debugInfo", OPTION_CHOICE, offsetof(Options, debug_info), "keep|strip",
     "Keep debug info true (the default), or remove it"},
    {"--target-env", "targetEnv", OPTION_TEXT, offsetof(Options, target_env), "ENV",
     "The target, by spirv-opt's names, such as vulkan1.3"},
    {"--preserve-bindings", "preserveBindings", OPTION_BOOLEAN, offsetof(Options, preserve_bindings), NULL,
     "Keep resources that have a binding, even if unused"},
    {"--preserve-interface", "preserveInterface", OPTION_BOOLEAN, offsetof(Options, preserve_interface), NULL,
     "Keep entry points' interface variables, even if unused"},
    {"--keep-names", "keepNames", OPTION_BOOLEAN, offsetof(Options, keep_names), NULL,
     "Keep the names that reflection needs when stripping"},
    {"--validate-after-all", "validateAfterAll", OPTION_BOOLEAN, offsetof(Options, validate_after_all), NULL,
     "Verify the module after each pass, and name a pass at fault"},
};

static const StepFlag step_flag_table[] = {
    {"-O", "O", "Optimize for speed"},
};

static_assert(sizeof(DebugInfoMode) == sizeof(unsigned), "a choice is stored as an unsigned");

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

static const char *choice_name(const OptionInfo *option, unsigned choice, size_t *length)
{
    const char *name = option->value;
    for (; choice > 0; choice--) {
        name = strchr(name, '|');
        if (!name)
            return NULL;
        name++;
    }
    *length = strcspn(name, "|");
    return name;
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

const char *option_get_text(const Options *options, const OptionInfo *option, size_t *length)
{
    assert(option->kind != OPTION_BOOLEAN);
    if (option->kind == OPTION_CHOICE)
        return choice_name(option, *(const unsigned *)field(options, option), length);
    const char *text = *(const char *const *)field(options, option);
    *length = text ? strlen(text) : 0;
    return text;
}

bool option_set_text(Options *options, const OptionInfo *option, const char *text)
{
    assert(option->kind != OPTION_BOOLEAN);
    if (option->kind != OPTION_CHOICE) {
        *(const char **)mutable_field(options, option) = text;
        return true;
    }
    for (unsigned choice = 0;; choice++) {
        size_t length = 0;
        const char *name = choice_name(option, choice, &length);
        if (!name)
            return false;
        if (strlen(text) == length && memcmp(text, name, length) == 0) {
            *(unsigned *)mutable_field(options, option) = choice;
            return true;
        }
    }
}
