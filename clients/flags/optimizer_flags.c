#include "clients/flags/optimizer_flags.h"

#include "base/allocate.h"
#include "clients/flags/spirv_opt_flags.h"

#include <stdlib.h>
#include <string.h>

typedef struct FlagReader {
    Options *options;
    StringList *strings;
    Problem *problem;
} FlagReader;

static void extend(const FlagReader *reader, const char **list, const char *separator, const char *more)
{
    if (*more)
        *list = string_list_add(reader->strings,
                                *list ? format_string("%s%s%s", *list, separator, more) : copy_string(more));
}

static void add_steps(const FlagReader *reader, const char *steps)
{
    extend(reader, &reader->options->pipeline, ",", steps);
}

static bool add_to_list(const FlagReader *reader, const OptionInfo *option, const char *text)
{
    if (option->kind == OPTION_LINES && (!*text || strchr(text, '\n')))
        return refuse(reader->problem, "%s needs one %s", option->flag, option->value);
    size_t length = 0;
    const char *list = option_get_text(reader->options, option, &length);
    extend(reader, &list, option->kind == OPTION_LINES ? "\n" : ",", text);
    return option_set_text(reader->options, option, list);
}

static bool set_limit(const FlagReader *reader, const OptionInfo *option, const char *text)
{
    size_t value = 0;
    if (!span_to_size(span_of(text), &value) || value > LARGEST_OPTION_NUMBER)
        return refuse(reader->problem, "%s needs a whole number below 10^15, not '%s'", option->flag, text);
    option_set_limit(reader->options, option, value);
    return true;
}

static bool read_option(const FlagReader *reader, const OptionInfo *option, CommandLine *line)
{
    if (option->kind == OPTION_BOOLEAN) {
        option_set_boolean(reader->options, option, true);
        return command_line_is(line, option->flag) || refuse(reader->problem, "%s takes no value", option->flag);
    }
    const char *text = NULL;
    if (!command_line_text(line, option->flag, &text, reader->problem))
        return false;
    if (option->kind == OPTION_LIMIT)
        return set_limit(reader, option, text);
    if (option->kind != OPTION_CHOICE && option->kind != OPTION_TEXT)
        return add_to_list(reader, option, text);
    return option_set_text(reader->options, option, text) ||
           refuse(reader->problem, "%s must be one of %s, not '%s'", option->flag, option->value, text);
}

static const OptionInfo *find_option(const CommandLine *line)
{
    for (size_t i = 0; option_at(i); i++) {
        if (command_line_has(line, option_at(i)->flag))
            return option_at(i);
    }
    return NULL;
}

static bool read_size_limit(const FlagReader *reader, const SpirvOptFlag *flag, const char *text)
{
    size_t limit = 0;
    if (!span_to_size(span_of(text), &limit))
        return refuse(reader->problem, "%s needs a whole number, not '%s'", flag->flag, text);
    char *steps = format_string("%s{limit=%zu}", flag->steps, limit && limit < INT32_MAX ? limit : INT32_MAX);
    add_steps(reader, steps);
    free(steps);
    return true;
}

static bool is_threshold(const char *text)
{
    char *end = NULL;
    return strtod(text, &end) >= 0 && end != text && !*end;
}

static bool read_spec_defaults(const FlagReader *reader, const SpirvOptFlag *flag, CommandLine *line)
{
    static const char spaces[] = " \t\r\n";
    const char *text = NULL;
    if (!command_line_text(line, flag->flag, &text, reader->problem))
        return false;
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        int length = (int)strcspn(text, spaces);
        char *pair = format_string("%.*s", length, text);
        char *colon = strpbrk(pair, ",=") ? NULL : strchr(pair, ':');
        if (colon) {
            *colon = '=';
            extend(reader, &reader->options->spec_defaults, ",", pair);
        }
        free(pair);
        if (!colon)
            return refuse(reader->problem, "%s needs ID:VALUE pairs with spaces between them, not '%.*s'", flag->flag,
                          length, text);
        text += length;
    }
    return true;
}

static bool read_spirv_opt_flag(const FlagReader *reader, const SpirvOptFlag *flag, CommandLine *line)
{
    if (flag->status == FLAG_REFUSED)
        return refuse(reader->problem, "%s is a flag of spirv-opt that spvopt does not implement", flag->flag);
    if (flag->argument == ARGUMENT_SPEC_DEFAULTS)
        return read_spec_defaults(reader, flag, line);

    const char *value = command_line_is(line, flag->flag) ? NULL : line->current + strlen(flag->flag) + 1;
    if (value && flag->argument == ARGUMENT_NONE)
        return refuse(reader->problem, "%s takes no value", flag->flag);
    if (value && flag->argument == ARGUMENT_SIZE_LIMIT)
        return read_size_limit(reader, flag, value);
    if (value && !is_threshold(value))
        return refuse(reader->problem, "%s needs a number that is not negative, not '%s'", flag->flag, value);
    if (flag->steps)
        add_steps(reader, flag->steps);
    CommandLine own = {.next = (char *[]){NULL}, .current = flag->option};
    return !flag->option || read_option(reader, find_option(&own), &own);
}

/* The spellings that compilers have taught everyone. Returns false if the flag is none of them. */
static bool read_warning_flag(const FlagReader *reader, const char *flag)
{
    static const struct {
        const char *prefix;
        const char *level;
    } forms[] = {{"-Werror=", "error"}, {"-Wno-error=", "warning"}, {"-Wno-", "off"}, {"-W", "on"}};

    if (strcmp(flag, "-Werror") == 0 || strcmp(flag, "-Wno-error") == 0) {
        reader->options->warnings_as_errors = strcmp(flag, "-Werror") == 0;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (span_starts_with(span_of(flag), forms[i].prefix)) {
            char *setting = format_string("%s=%s", flag + strlen(forms[i].prefix), forms[i].level);
            extend(reader, &reader->options->warnings, ",", setting);
            free(setting);
            return true;
        }
    }
    return false;
}

bool read_optimizer_flag(CommandLine *line, Options *options, StringList *strings, Problem *problem)
{
    FlagReader reader = {options, strings, problem};
    for (size_t i = 0; step_flag_at(i); i++) {
        if (command_line_is(line, step_flag_at(i)->flag)) {
            add_steps(&reader, step_flag_at(i)->steps);
            return true;
        }
    }
    if (read_warning_flag(&reader, line->current))
        return true;
    if (find_option(line))
        return read_option(&reader, find_option(line), line);
    for (size_t i = 0; spirv_opt_flag_at(i); i++) {
        const SpirvOptFlag *flag = spirv_opt_flag_at(i);
        if (flag->status != FLAG_NATIVE && command_line_has(line, flag->flag))
            return read_spirv_opt_flag(&reader, flag, line);
    }
    return refuse(problem, "unknown option '%s'; see spvopt --help", line->current);
}
