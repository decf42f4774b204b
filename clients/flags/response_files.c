#include "clients/flags/response_files.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/flags/flag_file.h"

#include <string.h>

enum {
    MOST_NESTING = 16,
};

typedef struct Expansion {
    StringList *words;
    bool flags_ended;
} Expansion;

/* A module may have a name such as @2x.spv. */
static bool names_response_file(const StringList *before, const char *word)
{
    bool is_output = before->count > 0 && strcmp(before->strings[before->count - 1], "-o") == 0;
    return word[0] == '@' && word[1] && !is_output && !path_exists(word);
}

/* The file that `*words` names, or NULL. */
static const char *take_path(const Expansion *expansion, char ***words, FlagSyntax *syntax)
{
    const char *word = **words;
    *syntax = word[0] == '@' ? SYNTAX_RESPONSE : SYNTAX_LINES;
    if (names_response_file(expansion->words, word))
        return word + 1;
    if (has_prefix(word, "--flagfile="))
        return strchr(word, '=') + 1;
    return strcmp(word, "--flagfile") == 0 && (*words)[1] ? *++*words : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_NESTING bounds it
static bool expand(Expansion *expansion, char **words, unsigned depth, Problem *problem)
{
    bool valid = true;
    for (; valid && *words; words++) {
        expansion->flags_ended |= strcmp(*words, "--") == 0;
        FlagSyntax syntax;
        const char *path = expansion->flags_ended ? NULL : take_path(expansion, &words, &syntax);
        if (!path) {
            string_list_add(expansion->words, copy_string(*words));
            continue;
        }
        if (depth == MOST_NESTING)
            return refuse(problem, "response files nest more than %d deep at %s; does it name itself?", MOST_NESTING,
                          path);
        FlagFile file;
        valid =
            flag_file_read(&file, path, syntax, problem) && expand(expansion, file.words.strings, depth + 1, problem);
        flag_file_free(&file);
    }
    return valid;
}

bool expand_response_files(StringList *expanded, char **words, Problem *problem)
{
    bool valid = expand(&(Expansion){.words = expanded}, words, 0, problem);
    string_list_add(expanded, NULL);
    return valid;
}
