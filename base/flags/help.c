/* Describes a program's flags: to people with --help, and to packaging/ with --dump-flags. */
#include "base/flags/command_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_COLUMN = 32,
};

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* The flag as the manual spells it. Returns the width. */
static int print_term(const Flag *flag)
{
    if (!flag->value || flag->form == VALUE_JOINED)
        return printf("%s%s", flag->name, or_empty(flag->value));
    if (flag->form == VALUE_OPTIONAL)
        return printf("%s[=%s]", flag->name, flag->value);
    return printf("%s%c%s", flag->name, strlen(flag->name) == 2 ? ' ' : '=', flag->value);
}

static void print_text(const Flag *flag)
{
    printf("%s", flag->help);
    if (flag->initial)
        printf(" (default: %s)", flag->initial);
}

static void print_row(const Flag *flag)
{
    int width = printf("  ");
    width += print_term(flag);
    bool fits = width < TEXT_COLUMN;
    printf("%s%*s", fits ? "" : "\n", fits ? TEXT_COLUMN - width : TEXT_COLUMN, "");
    print_text(flag);
    puts("");
}

static void print_usage(const Program *program, const Command *command, const char *first, const char *later)
{
    for (const char *form = command->usage; *form; form += *form == '\n') {
        int length = (int)strcspn(form, "\n");
        printf("%s%s %s%s%.*s\n", form == command->usage ? first : later, program->name, or_empty(command->name),
               command->name ? " " : "", length, form);
        form += length;
    }
}

void print_help(const Program *program, const Command *command)
{
    print_usage(program, command, "Usage: ", "       ");
    printf("\n%s\n", command->description);
    for (size_t i = 1; !command->name && program->commands[i]; i++) {
        if (i == 1)
            puts("\nCommands:");
        print_row(&(Flag){program->commands[i]->name, .help = program->commands[i]->summary});
    }
    FlagList list = command_flags(program, command);
    for (const Flag *row = list.rows; row < list.rows + list.count; row++) {
        if (row->heading)
            printf("\n%s:\n", row->heading);
        else if (row->help)
            print_row(row);
    }
    free(list.rows);
    printf("\nExit status: %s\n", program->exit_statuses);
}

static void show_help(const CommandLine *line)
{
    print_help(line->program, line->command);
}

static void dump_command(const Program *program, const Command *command)
{
    printf("command\t%s\t%s\t", or_empty(command->name), command->summary);
    for (const char *letter = command->description; *letter; letter++)
        putchar(*letter == '\n' ? ' ' : *letter);
    puts("");
    print_usage(program, command, "usage\t", "usage\t");
    FlagList list = command_flags(program, command);
    for (const Flag *row = list.rows; row < list.rows + list.count; row++) {
        if (row->heading) {
            printf("heading\t%s\n", row->heading);
        } else if (row->help) {
            printf("flag\t%s\t", row->name);
            print_term(row);
            printf("\t%s\t", or_empty(row->value));
            print_text(row);
            printf("\t%s\n", or_empty(row->parameter));
        }
    }
    free(list.rows);
}

/* A record a line, with tabs between its fields. packaging/flag_tables.py names them. */
static void dump_flags(const CommandLine *line)
{
    printf("program\t%s\t%s\n", line->program->name, line->program->exit_statuses);
    for (const Command *const *command = line->program->commands; *command; command++)
        dump_command(line->program, *command);
}

const Flag help_flags[] = {
    {"--help", .show = show_help, .help = "Show the usage and the flags"},
    {"-h", .show = show_help, .help = "The same"},
    {"--dump-flags", .show = dump_flags},
    {0},
};
