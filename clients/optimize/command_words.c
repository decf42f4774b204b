#include "clients/optimize/command_words.h"

#include "base/allocate.h"
#include "base/io/files.h"

#include <string.h>

enum {
    LONGEST_WITH_ONE_SLIP = 5, /* two slips would turn a short command into too many other words */
};

static const char *const commands[] = {"validate", "lint", "report", "symbolize", "status", "watch", "lsp", "help"};

/* A slip is a letter added, left out, replaced, or swapped with the next. */
// NOLINTNEXTLINE(misc-no-recursion): each call uses up one of at most two slips
static bool is_within_slips(const char *word, const char *command, unsigned slips)
{
    while (*word && *word == *command) {
        word++;
        command++;
    }
    if (!*word || !*command)
        return strlen(word) + strlen(command) <= slips;
    if (slips-- == 0)
        return false;
    bool is_swap = word[0] == command[1] && word[1] == command[0];
    return is_within_slips(word + 1, command, slips) || is_within_slips(word, command + 1, slips) ||
           is_within_slips(word + 1, command + 1, slips) || (is_swap && is_within_slips(word + 2, command + 2, slips));
}

bool check_input_is_no_command(const char *input, const char *output, Problem *problem)
{
    if (path_is_stdin(input) || path_exists(input))
        return true;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(input, commands[i]) == 0)
            return refuse(problem, "the command must come before the options: spvopt %s ...", input);
        if (is_within_slips(input, commands[i], strlen(commands[i]) > LONGEST_WITH_ONE_SLIP ? 2 : 1))
            return refuse(problem, "'%s' is neither a file nor a command; did you mean spvopt %s?", input, commands[i]);
    }
    if (is_within_slips(input, "optimize", 2))
        return refuse(problem, "'%s' is not a file, and optimizing needs no command: spvopt -O IN -o OUT", input);
    return output || refuse(problem, "'%s' is neither a file nor a command; see spvopt --help", input);
}
