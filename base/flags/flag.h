/* A table of flags. Parsing, --help, the man pages, shell completion and the manual's tables all follow from it. */
#ifndef BASE_FLAGS_FLAG_H
#define BASE_FLAGS_FLAG_H

#include "base/problem.h"

#include <stddef.h>

typedef struct CommandLine CommandLine;
typedef struct Flag Flag;

/* A table with all that it includes: flags and headings. */
typedef struct FlagList {
    Flag *rows;
    size_t count;
} FlagList;

typedef struct GivenFlag {
    const Flag *flag;
    const char *text; /* its value, or NULL */
    void *field;
    CommandLine *line;
    Problem *problem;
} GivenFlag;

typedef enum ValueForm {
    VALUE_REQUIRED, /* --flag=VALUE or --flag VALUE, and -fVALUE if the name is one letter */
    VALUE_OPTIONAL, /* --flag or --flag=VALUE */
    VALUE_JOINED,   /* -WVALUE */
} ValueForm;

/* A row is a flag, a heading, or a group that commands share. {0} ends a table. */
struct Flag {
    const char *name;  /* with its dashes */
    const char *value; /* a placeholder, the choices as "a|b", or NULL if it takes none */
    bool (*read)(const GivenFlag *given);
    size_t offset;       /* of its field, or of a group's struct, in the table's struct */
    const char *help;    /* NULL hides the flag */
    const char *initial; /* the default, as a user would write it */
    size_t least;
    size_t most;
    const char *parameter;                 /* its name in a request, for the manual */
    const void *data;                      /* for `read` */
    void (*show)(const CommandLine *line); /* prints something, in place of running the command */
    ValueForm form;
    bool once; /* otherwise it may be repeated */
    bool may_be_empty;

    const char *heading;
    const Flag *include;
    void (*derive)(FlagList *list); /* adds rows that follow from another table */
};

void flag_list_add(FlagList *list, const Flag *row);
void flag_list_add_table(FlagList *list, const Flag *table);

/* The first flag that `word` spells, with or without a value, or NULL. */
const Flag *flag_list_match(const FlagList *list, const char *word);

/* Reads `text` into the flag's field of `target`. */
bool flag_apply(const Flag *flag, const char *text, void *target, CommandLine *line, Problem *problem);

/* The usual readers, and the types of their fields. */
bool flag_switch(const GivenFlag *given); /* bool; an optional value may turn it off */
bool flag_text(const GivenFlag *given);   /* const char * */
bool flag_choice(const GivenFlag *given); /* an enum in the order of the choices */
bool flag_number(const GivenFlag *given); /* size_t, from `least` to `most` */
bool flag_bytes(const GivenFlag *given);  /* the same, with a unit such as MiB; a `most` of 0 is no limit */

#endif
