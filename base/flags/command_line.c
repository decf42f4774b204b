#include "base/flags/command_line.h"

#include "base/allocate.h"
#include "base/buffer.h"
#include "base/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STATUS_CANNOT_WRITE = 2,
};

const Command *program_command(const Program *program, const char *word)
{
    for (size_t i = 1; word && program->commands[i]; i++) {
        if (strcmp(word, program->commands[i]->name) == 0)
            return program->commands[i];
    }
    return program->commands[0];
}

FlagList command_flags(const Program *program, const Command *command)
{
    FlagList list = {0};
    flag_list_add_table(&list, command->flags);
    flag_list_add_table(&list, program->flags);
    return list;
}

static bool refuse_foreign_flag(const CommandLine *line, const char *word, Problem *problem)
{
    const Program *program = line->program;
    const char *name = NULL;
    Buffer owners = {0};
    for (const Command *const *command = program->commands; *command; command++) {
        FlagList list = command_flags(program, *command);
        const Flag *flag = flag_list_match(&list, word);
        if (flag) {
            buffer_printf(&owners, "%s%s", name ? ", " : "", (*command)->name ? (*command)->name : program->name);
            name = flag->name;
        }
        free(list.rows);
    }
    if (name)
        refuse(problem, "%s takes no %s, which is a flag of: %s",
               line->command->name ? line->command->name : program->name, name, (char *)require_memory(owners.data));
    buffer_free(&owners);
    return name != NULL;
}

static bool refuse_unknown(const CommandLine *line, const char *word, Problem *problem)
{
    if (refuse_foreign_flag(line, word, problem))
        return false;
    /* The value is left out, since it may be a secret under a misspelt name. */
    int length = (int)strcspn(word, "=");
    Suggestion suggestion = {.typed = {word, (size_t)length}};
    for (size_t i = 0; i < line->flags.count; i++) {
        if (line->flags.rows[i].name && line->flags.rows[i].form != VALUE_JOINED)
            suggestion_consider(&suggestion, span_of(line->flags.rows[i].name));
    }
    if (suggestion.best.data)
        return refuse(problem, "unknown argument '%.*s'; did you mean %s?", length, word, suggestion.best.data);
    const char *command = line->command->name;
    return refuse(problem, "unknown argument '%.*s'; see %s%s%s --help", length, word, line->program->name,
                  command ? " " : "", command ? command : "");
}

bool command_line_read_flag(CommandLine *line, char ***words, Problem *problem)
{
    const char *word = *(*words)++;
    const Flag *flag = flag_list_match(&line->flags, word);
    if (!flag)
        return refuse_unknown(line, word, problem);

    const char *text = word + strlen(flag->name);
    if (*text || flag->form == VALUE_JOINED)
        text += *text == '=';
    else if (!flag->value || flag->form == VALUE_OPTIONAL)
        text = NULL;
    else if (**words)
        text = *(*words)++;
    else
        return refuse(problem, "%s needs a value", flag->name);

    const char **given = &line->given[flag - line->flags.rows];
    if (*given && flag->once)
        return refuse(problem, "%s is given twice", flag->name);
    *given = text ? text : "";
    if (flag->show)
        line->show = flag->show;
    return flag_apply(flag, text, line->arguments, line, problem);
}

static bool read_words(CommandLine *line, char **words, Problem *problem)
{
    for (bool flags_ended = false; *words;) {
        if (!flags_ended && strcmp(*words, "--") == 0) {
            flags_ended = true;
            words++;
        } else if (!flags_ended && (*words)[0] == '-' && (*words)[1]) {
            if (!command_line_read_flag(line, &words, problem))
                return false;
        } else if (line->command->takes_operands) {
            line->operands[line->operand_count++] = *words++;
        } else {
            return refuse_unknown(line, *words, problem);
        }
    }
    return true;
}

bool command_line_read(CommandLine *line, const Program *program, char **words, Problem *problem)
{
    size_t count = 0;
    while (words[count])
        count++;
    const Command *command = program_command(program, words[0]);
    *line = (CommandLine){program, command, .flags = command_flags(program, command)};
    line->given = allocate(line->flags.count * sizeof *line->given);
    line->arguments = allocate(command->size + 1);
    line->operands = allocate((count + 1) * sizeof *line->operands);
    for (const Flag *flag = line->flags.rows; flag < line->flags.rows + line->flags.count; flag++) {
        if (flag->initial && !flag_apply(flag, flag->initial, line->arguments, line, problem))
            return false;
    }
    return read_words(line, command->name ? words + 1 : words, problem) &&
           (line->show || !command->check || command->check(line, problem));
}

int command_line_run(const CommandLine *line)
{
    if (!line->show)
        return line->command->run(line);
    line->show(line);
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : STATUS_CANNOT_WRITE;
}

void command_line_free(CommandLine *line)
{
    if (line->command->release)
        line->command->release(line->arguments);
    free(line->flags.rows);
    free(line->given);
    free(line->arguments);
    free(line->operands);
    string_list_free(&line->strings);
}

const char *command_line_given(const CommandLine *line, const char *name)
{
    const Flag *flag = flag_list_match(&line->flags, name);
    return flag ? line->given[flag - line->flags.rows] : NULL;
}
