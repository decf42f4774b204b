#include "clients/cli/response_files.h"

#include "clients/cli/files.h"
#include "clients/cli/flag_file.h"
#include "protocol/command_line.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NESTING = 16,
};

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

static bool expand_words(ExpandedLine *line, char **words, unsigned depth, Problem *problem);

static bool expand_file(ExpandedLine *line, const char *path, FlagSyntax syntax, unsigned depth, Problem *problem)
{
    if (depth == MOST_NESTING)
        return refuse(problem, "response files nest more than %d deep at %s; does it name itself?", MOST_NESTING, path);
    FlagFile file;
    bool valid = flag_file_read_as(&file, path, syntax, &line->strings, problem) &&
                 expand_words(line, file.words, depth + 1, problem);
    flag_file_free(&file);
    return valid;
}

static bool expand_words(ExpandedLine *line, char **words, unsigned depth, Problem *problem)
{
    for (CommandLine given = {.next = words}; command_line_next(&given);) {
        const char *path = NULL;
        line->flags_ended |= command_line_is(&given, "--");
        if (!line->flags_ended && names_response_file(line, given.current)) {
            if (!expand_file(line, given.current + 1, SYNTAX_RESPONSE, depth, problem))
                return false;
        } else if (!line->flags_ended && command_line_has(&given, "--flagfile")) {
            if (!command_line_text(&given, "--flagfile", &path, problem) ||
                !expand_file(line, path, SYNTAX_LINES, depth, problem))
                return false;
        } else {
            add_word(line, given.current);
        }
    }
    return true;
}

bool expand_response_files(ExpandedLine *line, char **argv, Problem *problem)
{
    *line = (ExpandedLine){0};
    add_word(line, argv[0] ? argv[0] : "spvopt");
    return !argv[0] || expand_words(line, argv + 1, 0, problem);
}

void expanded_line_free(ExpandedLine *line)
{
    string_pool_free(&line->strings);
    free(line->words);
}
