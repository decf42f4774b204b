/* Reads what compilers print, into diagnostics:
 *
 *   ERROR: FILE:LINE[:COLUMN]: TEXT            glslang
 *   FILE:LINE[:COLUMN]: error: TEXT            DXC and glslc
 *   FILE(LINE[,COLUMN]): error CODE: TEXT      Slang
 *   error[CODE]: TEXT, then --> FILE:LINE:COLUMN    Slang since 2026
 */
#include "clients/compile/compilation.h"

#include "base/io/text_lines.h"
#include "clients/compile/lexer.h"
#include "opt/optimize.h"

#include <ctype.h>
#include <string.h>

#define COMPILE_WARNING "compile-warning"

enum {
    MOST_MESSAGES = 200,
    LONGEST_MESSAGE = 2000,
    LARGEST_LINE = 1 << 30,
};

typedef enum Level {
    LEVEL_ERROR,
    LEVEL_WARNING,
    LEVEL_NOTE,
} Level;

typedef struct FilePosition {
    Span file;
    size_t line;
    size_t column;
} FilePosition;

typedef struct Message {
    Level level;
    FilePosition position;
    Span code; /* only where it is in brackets */
    Span text;
    Span label; /* beside the carets under the quoted line */
    bool is_from_glslang;
} Message;

static const struct {
    const char *word;
    Level level;
} level_words[] = {
    {"error", LEVEL_ERROR},          {"fatal error", LEVEL_ERROR}, {"internal error", LEVEL_ERROR},
    {"Error", LEVEL_ERROR},          {"warning", LEVEL_WARNING},   {"note", LEVEL_NOTE},
    {"ERROR", LEVEL_ERROR},          {"WARNING", LEVEL_WARNING},   {"UNIMPLEMENTED", LEVEL_ERROR},
    {"INTERNAL ERROR", LEVEL_ERROR},
};

/* Takes `separator` and a number off the end of `text`. */
static bool take_last_number(Span *text, char separator, size_t *number)
{
    size_t start = text->size;
    while (start > 0 && isdigit((uint8_t)text->data[start - 1]))
        start--;
    size_t value = 0;
    if (!span_to_size(span_after(*text, start), &value))
        return false;
    start -= separator == ',' && start > 0 && text->data[start - 1] == ' ';
    if (start == 0 || text->data[start - 1] != separator)
        return false;
    text->size = start - 1;
    *number = value < LARGEST_LINE ? value : 0;
    return true;
}

/* From the end, because a file's name may hold colons and brackets. No file if there is no line. */
static FilePosition read_position(Span text)
{
    FilePosition position = {text, 0, 0};
    if (text.size > 0 && text.data[text.size - 1] == ')') {
        position.file.size--;
        take_last_number(&position.file, ',', &position.column);
        return take_last_number(&position.file, '(', &position.line) ? position : (FilePosition){0};
    }
    if (!take_last_number(&position.file, ':', &position.line))
        return (FilePosition){0};
    size_t last = position.line;
    if (take_last_number(&position.file, ':', &position.line))
        position.column = last;
    return position;
}

/* Reads "error: TEXT", "error 30015: TEXT" or "error[E30015]: TEXT". */
static bool read_level(Span text, Message *message)
{
    for (size_t i = 0; i < COUNT_OF(level_words); i++) {
        if (!span_starts_with(text, level_words[i].word))
            continue;
        size_t end = strlen(level_words[i].word);
        if (end < text.size && (text.data[end] == ' ' || text.data[end] == '[')) {
            for (end++; end < text.size && (is_word_byte(text.data[end]) || text.data[end] == ']'); end++)
                continue;
        }
        if (end < text.size && text.data[end] == ':') {
            size_t length = strlen(level_words[i].word);
            message->level = level_words[i].level;
            if (text.data[length] == '[' && text.data[end - 1] == ']')
                message->code = (Span){text.data + length + 1, end - length - 2};
            message->text = span_trim(span_after(text, end + 1));
            return true;
        }
    }
    return false;
}

static bool is_at_separator(Span text, size_t offset)
{
    return span_starts_with(span_after(text, offset), ": ");
}

static bool read_message(Span line, Message *message)
{
    *message = (Message){0};
    if (read_level(line, message)) {
        Span text = message->text;
        message->is_from_glslang = isupper((uint8_t)line.data[1]);
        for (size_t i = 0; message->is_from_glslang && i < text.size && !message->position.file.data; i++) {
            if (is_at_separator(text, i) && i > 0 && isdigit((uint8_t)text.data[i - 1]))
                message->position = read_position((Span){text.data, i});
            if (message->position.file.data)
                message->text = span_trim(span_after(text, i + 1));
        }
        return true;
    }
    for (size_t i = 0; i < line.size; i++) {
        if (is_at_separator(line, i) && read_level(span_after(line, i + 2), message)) {
            message->position = read_position((Span){line.data, i});
            return true;
        }
    }
    return false;
}

/* The line under a headline, where an arrow points at the position. */
static FilePosition read_arrow(Span line)
{
    static const char *const arrows[] = {"--> ", "--- ", "\xE2\x95\xAD\xE2\x95\xBC "};
    line = span_trim(line);
    for (size_t i = 0; i < COUNT_OF(arrows); i++) {
        if (span_starts_with(line, arrows[i]))
            return read_position(span_after(line, strlen(arrows[i])));
    }
    return (FilePosition){0};
}

/* Slang's headline is only the kind of fault. The particulars follow the carets, in the excerpt that `lines` starts
 * with. */
static Span read_label(Span lines)
{
    while (lines.size > 0) {
        Span line = span_trim(text_take_line(&lines));
        if (line.size == 0 || (*line.data != '|' && !isdigit((uint8_t)*line.data)))
            break;
        Span marks = *line.data == '|' ? span_trim(span_after(line, 1)) : (Span){0};
        if (span_starts_with(marks, "^")) {
            span_take_until(&marks, ' ');
            return span_trim(marks);
        }
    }
    return (Span){0};
}

/* A warning's code is what switches it off. */
static void append_text(Buffer *out, const Message *message)
{
    Span text = message->text;
    if (span_starts_with(text, "'' : "))
        text = span_trim(span_after(text, strlen("'' : ")));
    if (!find_word(message->label, text).data) {
        buffer_append(out, text);
        buffer_append_text(out, message->label.size > 0 ? ": " : "");
    }
    buffer_append(out, message->label);
    if (message->level == LEVEL_WARNING && message->code.size > 0)
        buffer_printf(out, " (%.*s)", (int)message->code.size, message->code.data);
}

/* At an error glslang drops the rest of that file. What it then says, of an includer or of the whole, is noise. */
static bool is_aftermath(const Message *message, const Message *first_error)
{
    static const char *const phrases[] = {"compilation terminated", "No code generated", "Missing entry point",
                                          "missing #endif"};
    if (!message->is_from_glslang || message->level != LEVEL_ERROR)
        return false;
    Span file = message->position.file;
    Span first = first_error->position.file;
    if (file.data && first.data && !spans_equal(file, first))
        return true;
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (find_word(message->text, span_of(phrases[i])).data)
            return true;
    }
    return false;
}

static void add_message(DiagnosticList *list, const Message *message)
{
    Buffer text = {0};
    append_text(&text, message);
    Annotation said = diagnostics_annotation(
        list, (Span){text.size > 0 ? text.data : "", text.size < LONGEST_MESSAGE ? text.size : LONGEST_MESSAGE});
    buffer_free(&text);
    if (message->position.file.size > 0) {
        said.file = region_copy(&list->memory, message->position.file).data;
        said.line = (uint32_t)message->position.line;
        said.column = (uint32_t)message->position.column;
    }
    if (message->level == LEVEL_ERROR)
        diagnostics_add(list, (OwnedDiagnostic){SEVERITY_ERROR, "compile-error", .headline = said});
    else if (message->level == LEVEL_WARNING)
        diagnostics_add(list, (OwnedDiagnostic){SEVERITY_WARNING, COMPILE_WARNING, .headline = said});
    else if (list->count > 0)
        diagnostics_add_note(list, &list->items[list->count - 1], said);
}

bool read_compiler_output(Span output, DiagnosticList *list)
{
    bool has_error = false;
    Message first_error = {0};
    for (size_t count = 0; output.size > 0 && (count < MOST_MESSAGES || !has_error);) {
        Message message;
        if (!read_message(text_take_line(&output), &message) || (has_error && is_aftermath(&message, &first_error)))
            continue;
        Span rest = output;
        if (!message.position.file.data && rest.size > 0) {
            message.position = read_arrow(text_take_line(&rest));
            message.label = message.position.file.data ? read_label(rest) : (Span){0};
        }
        /* Warnings may not crowd out the error that explains a failure. */
        if (count++ >= MOST_MESSAGES && message.level != LEVEL_ERROR)
            continue;
        add_message(list, &message);
        if (!has_error)
            first_error = message;
        has_error |= message.level == LEVEL_ERROR;
    }
    return has_error;
}

bool apply_warning_level(DiagnosticList *list, const Options *options)
{
    Diagnostic level = {.severity = SEVERITY_WARNING, .code = COMPILE_WARNING};
    bool is_on = list->count > 0 && optimizer_apply_level(options, &level);
    bool has_error = false;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        OwnedDiagnostic *each = &list->items[i];
        bool is_warning = strcmp(each->code, COMPILE_WARNING) == 0;
        each->severity = is_warning ? level.severity : each->severity;
        has_error |= is_warning && level.severity == SEVERITY_ERROR;
        if (is_on || !is_warning)
            list->items[kept++] = *each;
    }
    list->count = kept;
    return !has_error;
}
