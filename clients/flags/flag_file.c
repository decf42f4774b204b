#include "clients/flags/flag_file.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/text_lines.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NESTING = 16,
};

static void add_word(FlagFile *file, char *word, size_t line_number)
{
    size_t capacity = file->words.capacity;
    string_list_add(&file->words, word);
    if (file->words.capacity != capacity)
        file->line_numbers = reallocate(file->line_numbers, file->words.capacity * sizeof *file->line_numbers);
    file->line_numbers[file->words.count - 1] = line_number;
}

/* Text that was pasted from a web page has no-break spaces. */
static size_t space_length(Span text)
{
    if (text.size > 0 && *text.data && strchr(" \t\f\r\n", *text.data))
        return 1;
    return span_starts_with(text, "\xC2\xA0") ? 2 : 0;
}

static Span skip_spaces(Span text)
{
    while (space_length(text) > 0)
        text = span_after(text, space_length(text));
    return text;
}

/* Where it parts folders, \\server\share and O'Brien are paths, and tools quote only with '"'. */
static bool has_windows_paths(void)
{
    return strchr(os_separators, '\\') != NULL;
}

/* Any other backslash is itself, as in a Windows path. */
static bool starts_with_escape(Span text, char quote)
{
    if (quote == '\'' || text.size < 2 || text.data[0] != '\\')
        return false;
    if (!has_windows_paths())
        return strchr(quote ? "\\\"" : "\\\"' ", text.data[1]);
    while (text.size > 1 && text.data[0] == '\\')
        text = span_after(text, 1);
    return text.data[0] == '"';
}

static bool is_quote(char character, FlagSyntax syntax)
{
    return character == '"' || (character == '\'' && !(syntax == SYNTAX_RESPONSE && has_windows_paths()));
}

static char *take_rest(Span *line)
{
    char *word = copy_span(span_trim(*line));
    *line = span_after(*line, line->size);
    return word;
}

/* Takes a word off `line`, without its quotes. Returns NULL if a quote is left open. */
static char *take_word(Span *line, FlagSyntax syntax)
{
    Buffer word = {0};
    char quote = 0;
    for (; line->size > 0 && (quote || space_length(*line) == 0); *line = span_after(*line, 1)) {
        char character = *line->data;
        if (quote ? character == quote : is_quote(character, syntax)) {
            quote = (char)(quote ? 0 : character);
            continue;
        }
        if (syntax == SYNTAX_RESPONSE && starts_with_escape(*line, quote))
            *line = span_after(*line, 1);
        buffer_append(&word, (Span){line->data, 1});
    }
    char *text = quote ? NULL : format_string("%.*s", (int)word.size, word.data ? word.data : "");
    buffer_free(&word);
    return text;
}

bool split_words(const char *text, StringList *words)
{
    for (Span rest = skip_spaces(span_of(text)); rest.size > 0; rest = skip_spaces(rest)) {
        if (!string_list_add(words, take_word(&rest, SYNTAX_CONFIG)))
            return false;
    }
    return true;
}

static bool read_words(FlagFile *file, const char *path, Span text, FlagSyntax syntax, Problem *problem)
{
    for (size_t number = 1; text.size > 0; number++) {
        Span line = skip_spaces(text_take_line(&text));
        for (; line.size > 0 && (syntax == SYNTAX_LINES || *line.data != '#'); line = skip_spaces(line)) {
            char *word = syntax == SYNTAX_LINES ? take_rest(&line) : take_word(&line, syntax);
            if (!word)
                return refuse(problem, "%s:%zu: a quote is not closed", path, number);
            add_word(file, word, number);
        }
    }
    add_word(file, NULL, 0);
    return true;
}

bool flag_file_read(FlagFile *file, const char *path, FlagSyntax syntax, Problem *problem)
{
    static const char *const roles[] = {
        [SYNTAX_CONFIG] = "-Oconfig file", [SYNTAX_RESPONSE] = "response file", [SYNTAX_LINES] = "flag file"};
    *file = (FlagFile){0};
    Buffer text = {0};
    bool valid = text_lines_read(path, roles[syntax], &text, problem) &&
                 read_words(file, path, buffer_span(&text), syntax, problem);
    buffer_free(&text);
    return valid;
}

void flag_file_free(FlagFile *file)
{
    string_list_free(&file->words);
    free(file->line_numbers);
}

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
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the analyzer does not see that refuse() gives false */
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
