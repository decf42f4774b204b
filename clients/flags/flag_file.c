#include "clients/flags/flag_file.h"

#include "base/allocate.h"
#include "base/io/text_lines.h"

#include <stdlib.h>
#include <string.h>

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

/* Any other backslash is itself, as in a Windows path. */
static bool starts_with_escape(Span text, char quote)
{
    return quote != '\'' && text.size > 1 && text.data[0] == '\\' && strchr(quote ? "\\\"" : "\\\"' ", text.data[1]);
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
        if (quote ? character == quote : character == '"' || character == '\'') {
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
