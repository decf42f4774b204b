#include "clients/flags/optimizer_flags.h"

#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "clients/flags/spirv_opt_flags.h"
#include "opt/context/options.h"

#include <stdlib.h>
#include <string.h>

static const char *keep(const GivenFlag *given, char *text)
{
    return string_list_add(&given->line->strings, text);
}

static bool extend(const GivenFlag *given, const char **list, const char *separator, const char *more)
{
    if (*more)
        *list = *list ? keep(given, format_string("%s%s%s", *list, separator, more)) : more;
    return true;
}

static bool read_items(const GivenFlag *given)
{
    return extend(given, given->field, ",", given->text);
}

static bool read_preset(const GivenFlag *given)
{
    return extend(given, given->field, ",", given->flag->data);
}

static bool read_line(const GivenFlag *given)
{
    if (!*given->text || strchr(given->text, '\n'))
        return refuse(given->problem, "%s needs one %s", given->flag->name, given->flag->value);
    return extend(given, given->field, "\n", given->text);
}

static bool read_limit(const GivenFlag *given)
{
    size_t value = 0;
    if (!span_to_size(span_of(given->text), &value) || value > LARGEST_OPTION_NUMBER)
        return refuse(given->problem, "%s needs a whole number below 10^15, not '%s'", given->flag->name, given->text);
    *(Limit *)given->field = (Limit){true, value};
    return true;
}

static void add_options(FlagList *list, Operation first_operation)
{
    static bool (*const readers[])(const GivenFlag *) = {
        [OPTION_BOOLEAN] = flag_switch, [OPTION_CHOICE] = flag_choice, [OPTION_TEXT] = flag_text,
        [OPTION_STEPS] = read_items,    [OPTION_VALUES] = read_items,  [OPTION_LINES] = read_line,
        [OPTION_LIMIT] = read_limit,
    };
    const OptionInfo *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (option->first_operation == first_operation)
            flag_list_add(list, &(Flag){option->flag, option->value, readers[option->kind], option->offset,
                                        option->help, .parameter = option->parameter, .may_be_empty = true});
    }
}

/* `data` is the level that the code gets. Without a code, the flag sets the level of all warnings. */
static bool read_warning(const GivenFlag *given)
{
    Options *options = given->field;
    const char *level = given->flag->data;
    if (given->text)
        return extend(given, &options->warnings, ",", keep(given, format_string("%s=%s", given->text, level)));
    options->warnings_as_errors = strcmp(level, "error") == 0;
    return true;
}

/* The spellings that compilers have taught everyone. */
static const Flag warning_flags[] = {
    {"-Werror", "CODE", read_warning, .form = VALUE_OPTIONAL, .data = "error",
     .help = "Make all warnings errors, or this one"},
    {"-Wno-error", "CODE", read_warning, .form = VALUE_OPTIONAL, .data = "warning",
     .help = "Leave all warnings as warnings, or this one"},
    {"-Wno-", "CODE", read_warning, .form = VALUE_JOINED, .data = "off", .help = "Switch a code, or 'all', off"},
    {"-W", "CODE", read_warning, .form = VALUE_JOINED, .data = "on", .help = "Switch a code, or 'all', on"},
    {0},
};

/* Applies one of the optimizer's own flags, which does not count as given. */
static bool apply_option(const GivenFlag *given, const char *word)
{
    FlagList list = {0};
    add_options(&list, OPERATION_OPTIMIZE);
    const char *equals = strchr(word, '=');
    bool valid =
        flag_apply(flag_list_match(&list, word), equals ? equals + 1 : NULL, given->field, given->line, given->problem);
    free(list.rows);
    return valid;
}

static bool read_spirv_opt_flag(const GivenFlag *given)
{
    Options *options = given->field;
    FlagMeaning meaning = {0};
    bool valid = spirv_opt_flag_translate(given->flag->data, given->text, &meaning, given->problem);
    if (valid && meaning.steps.size)
        extend(given, &options->pipeline, ",", keep(given, copy_string(meaning.steps.data)));
    if (valid && meaning.option.size)
        valid = apply_option(given, keep(given, copy_string(meaning.option.data)));
    flag_meaning_free(&meaning);
    return valid;
}

/* --help leaves these to --list-spirv-opt-flags. */
static void add_spirv_opt_flags(FlagList *list, FlagStatus status)
{
    static const Flag by_argument[] = {
        [ARGUMENT_NONE] = {.read = read_spirv_opt_flag},
        [ARGUMENT_SIZE_LIMIT] = {.value = "N", read_spirv_opt_flag, .form = VALUE_OPTIONAL},
        [ARGUMENT_THRESHOLD] = {.value = "RATIO", read_spirv_opt_flag, .form = VALUE_OPTIONAL},
        [ARGUMENT_SPEC_DEFAULTS] = {.value = "PAIRS", read_spirv_opt_flag, .may_be_empty = true},
        [ARGUMENT_BINDINGS] = {.value = "PAIRS", read_spirv_opt_flag, .may_be_empty = true},
    };
    static const Flag refused = {.value = "ANY", read_spirv_opt_flag, .form = VALUE_OPTIONAL};
    const SpirvOptFlag *flag;
    for (size_t i = 0; (flag = spirv_opt_flag_at(i)); i++) {
        Flag row = status == FLAG_REFUSED ? refused : by_argument[flag->argument];
        row.name = flag->flag;
        row.data = flag;
        if (flag->status == status)
            flag_list_add(list, &row);
    }
}

void add_validate_options(FlagList *list)
{
    flag_list_add(list, &(Flag){.heading = "Checks"});
    add_options(list, OPERATION_VALIDATE);
    flag_list_add_table(list, warning_flags);
    add_spirv_opt_flags(list, FLAG_IMPLIED);
}

void add_lint_options(FlagList *list)
{
    add_validate_options(list);
    add_options(list, OPERATION_LINT);
}

void add_optimize_options(FlagList *list)
{
    flag_list_add(list, &(Flag){.heading = "What to do"});
    const StepFlag *step;
    for (size_t i = 0; (step = step_flag_at(i)); i++)
        flag_list_add(list, &(Flag){step->flag, NULL, read_preset, offsetof(Options, pipeline), step->help,
                                    .parameter = "pipeline", .data = step->steps});
    add_options(list, OPERATION_OPTIMIZE);
    add_spirv_opt_flags(list, FLAG_MAPPED);
    add_spirv_opt_flags(list, FLAG_REFUSED);
    add_lint_options(list);
}
