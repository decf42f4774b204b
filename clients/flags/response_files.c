#include "clients/flags/response_files.h"

#include "base/allocate.h"
#include "base/command_line.h"
#include "base/io/files.h"
#include "clients/flags/flag_file.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NESTING = 16,
};

typedef struct Level {
    FlagFile file;
    CommandLine given;
} Level;

/* The command line, and the files that are being read, outermost first. */
typedef struct Nest {
    Level levels[MOST_NESTING + 1];
    size_t depth;
} Nest;

static void add_word(ExpandedLine *line, const char *word)
{
    if (line->count + 1 >= line->capacity) {
        line->capacity = line->capacity * 2 + 16;
        line->words = reallocate(line->words, line->capacity * sizeof *line->words);
    }
    line->words[line->count++] = (char *)word;
    line->words[line->count] = NULL;
}

/* A module may have a name such as @2x.spv. */
static bool names_response_file(const ExpandedLine *line, const char *word)
{
    if (word[0] != '@' || !word[1] || strcmp(line->words[line->count - 1], "-o") == 0)
        return false;
    return !path_exists(word);
}

static bool enter_file(Nest *nest, const char *path, FlagSyntax syntax, StringList *strings, Problem *problem)
{
    if (nest->depth == MOST_NESTING)
        return refuse(problem, "response files nest more than %d deep at %s; does it name itself?", MOST_NESTING, path);
    Level *level = &nest->levels[++nest->depth];
    bool valid = flag_file_read_as(&level->file, path, syntax, strings, problem);
    level->given.next = level->file.words;
    return valid;
}

/* Leaves each file that is used up. */
static bool next_word(Nest *nest)
{
    while (!command_line_next(&nest->levels[nest->depth].given)) {
        if (nest->depth == 0)
            return false;
        flag_file_free(&nest->levels[nest->depth--].file);
    }
    return true;
}

static bool expand_word(ExpandedLine *line, Nest *nest, Problem *problem)
{
    CommandLine *given = &nest->levels[nest->depth].given;
    const char *path = NULL;
    line->flags_ended |= command_line_is(given, "--");
    if (!line->flags_ended && names_response_file(line, given->current))
        return enter_file(nest, given->current + 1, SYNTAX_RESPONSE, &line->strings, problem);
    if (!line->flags_ended && command_line_has(given, "--flagfile"))
        return command_line_text(given, "--flagfile", &path, problem) &&
               enter_file(nest, path, SYNTAX_LINES, &line->strings, problem);
    add_word(line, given->current);
    return true;
}

bool expand_response_files(ExpandedLine *line, char **argv, Problem *problem)
{
    *line = (ExpandedLine){0};
    add_word(line, argv[0] ? argv[0] : "spvopt");
    Nest nest = {.levels[0].given.next = argv[0] ? argv + 1 : argv};
    bool valid = true;
    while (valid && next_word(&nest))
        valid = expand_word(line, &nest, problem);
    while (nest.depth > 0)
        flag_file_free(&nest.levels[nest.depth--].file);
    return valid;
}

void expanded_line_free(ExpandedLine *line)
{
    string_list_free(&line->strings);
    free(line->words);
}
