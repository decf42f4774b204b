#include "clients/cli/flag_file.h"

#include "clients/cli/text_file.h"
#include "protocol/memory.h"

#include <stdlib.h>

static void add_word(FlagFile *file, char *word, size_t line_number)
{
    if (file->count == file->capacity) {
        file->capacity = file->capacity * 2 + 4;
        file->words = reallocate(file->words, file->capacity * sizeof *file->words);
        file->line_numbers = reallocate(file->line_numbers, file->capacity * sizeof *file->line_numbers);
    }
    file->words[file->count] = word;
    file->line_numbers[file->count] = line_number;
    file->count += word != NULL;
}

/* Text that was pasted from a web page has no-break spaces. */
static size_t space_length(Span text)
{
    if (span_starts_with(text, " ") || span_starts_with(text, "\t") || span_starts_with(text, "\f"))
        return 1;
    return span_starts_with(text, "\xC2\xA0") ? 2 : 0;
}

static Span skip_spaces(Span text)
{
    while (space_length(text) > 0)
        text = span_after(text, space_length(text));
    return text;
}

/* Takes a word off `line`, without its quotes. A backslash is itself, as in a Windows path. Returns NULL if a quote is
 * left open. */
static char *take_word(Span *line)
{
    Buffer word = {0};
    char quote = 0;
    for (; line->size > 0 && (quote || space_length(*line) == 0); *line = span_after(*line, 1)) {
        char character = *line->data;
        if (quote ? character == quote : character == '"' || character == '\'')
            quote = (char)(quote ? 0 : character);
        else
            buffer_append(&word, (Span){line->data, 1});
    }
    char *text = quote ? NULL : format_string("%.*s", (int)word.size, word.data ? word.data : "");
    buffer_free(&word);
    return text;
}

static bool read_words(FlagFile *file, const char *path, Span text, StringPool *strings, Problem *problem)
{
    for (size_t number = 1; text.size > 0; number++) {
        for (Span line = skip_spaces(text_take_line(&text)); line.size > 0 && *line.data != '#';
             line = skip_spaces(line)) {
            char *word = take_word(&line);
            if (!word)
                return refuse(problem, "%s:%zu: a quote is not closed", path, number);
            string_pool_keep(strings, word);
            add_word(file, word, number);
        }
    }
    add_word(file, NULL, 0);
    return true;
}

bool flag_file_read(FlagFile *file, const char *path, StringPool *strings, Problem *problem)
{
    *file = (FlagFile){0};
    Buffer text = {0};
    bool valid = text_file_read(path, "-Oconfig file", &text, problem) &&
                 read_words(file, path, buffer_span(&text), strings, problem);
    buffer_free(&text);
    return valid;
}

void flag_file_free(FlagFile *file)
{
    free(file->words);
    free(file->line_numbers);
}
