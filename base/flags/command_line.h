/* A program's commands, and the one parser of their flags. */
#ifndef BASE_FLAGS_COMMAND_LINE_H
#define BASE_FLAGS_COMMAND_LINE_H

#include "base/flags/flag.h"
#include "base/string_list.h"

typedef struct Command {
    const char *name;    /* NULL for the command that needs no word */
    const char *summary; /* one line */
    const char *usage;   /* a line for each form, without the program's and the command's names */
    const char *description;
    const Flag *flags;
    size_t size; /* of the struct that the flags fill, which starts as zeroes */
    bool takes_operands;

    /* In this order. Only `run` is required, and `release` is called whatever became of the rest. */
    bool (*check)(CommandLine *line, Problem *problem);
    int (*run)(const CommandLine *line);
    void (*release)(void *arguments);
} Command;

typedef struct Program {
    const char *name;
    const Command *const *commands; /* the first needs no word, and NULL ends them */
    const Flag *flags;              /* those of every command */
    const char *exit_statuses;
} Program;

struct CommandLine {
    const Program *program;
    const Command *command;
    FlagList flags;
    const char **given;    /* for each row, as command_line_given() has it */
    void *arguments;       /* the command's struct */
    const char **operands; /* NULL ends them */
    size_t operand_count;
    void (*show)(const CommandLine *line); /* of the last flag that has one */
    StringList strings;                    /* what `arguments` points to, other than argv */
};

/* The command that `word` names, or else the first. `word` may be NULL. */
const Command *program_command(const Program *program, const char *word);

/* The caller frees the rows. */
FlagList command_flags(const Program *program, const Command *command);

/* Parses and checks `words`, which follow the program's name and end with NULL. Call command_line_free either way. */
bool command_line_read(CommandLine *line, const Program *program, char **words, Problem *problem);

/* Shows what a flag asked for, or else runs the command. Returns the exit status. */
int command_line_run(const CommandLine *line);
void command_line_free(CommandLine *line);

/* Takes one flag and its value off `*words`. */
bool command_line_read_flag(CommandLine *line, char ***words, Problem *problem);

/* The last value that the flag was given, "" if it came without one, or NULL if it did not come. */
const char *command_line_given(const CommandLine *line, const char *name);

extern const Flag help_flags[];

/* The command that needs no word also lists the others. */
void print_help(const Program *program, const Command *command);

#endif
