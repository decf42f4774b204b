#include "debuginfo/twin/prefix_map.h"

#include "base/span.h"
#include "spirv/job/text.h"

enum {
    MOST_RULES = 256,
};

static const char separators[] = "/\\";
static const char word_breaks[] = " \t\r\n\"'=,;";

static PrefixRule parse_rule(Job *job, const char *line, size_t length)
{
    Text rule = {0};
    text_append(&job->arena, &rule, line, length);
    /* The user chooses NEW, but has to take OLD as it is, so that is the side which may hold an equals sign. */
    char *equals = strrchr(rule.items, '=');
    if (!equals || equals == rule.items)
        job_fail(job, FAILURE_OPTIONS, "bad-prefix-map", NO_WORD_OFFSET,
                 "a source prefix map has the form OLD=NEW, not \"%.200s\"", rule.items);
    *equals = '\0';
    return (PrefixRule){rule.items, equals + 1};
}

PrefixMap prefix_map_parse(Job *job, const char *text)
{
    PrefixMap map = {0};
    while (text) {
        if (map.count == MOST_RULES)
            job_fail(job, FAILURE_OPTIONS, "bad-prefix-map", NO_WORD_OFFSET,
                     "the source prefix map has more than %d rules", MOST_RULES);
        size_t length = strcspn(text, "\n");
        vec_push(&job->arena, map, parse_rule(job, text, length));
        text = text[length] ? text + length + 1 : NULL;
    }
    return map;
}

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static bool is_letter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

/* By its spelling and not by the host, so that a daemon on any system gives the same twin. */
static bool is_windows_path(const char *path)
{
    return (is_letter(path[0]) && path[1] == ':') || (path[0] == '\\' && path[1] == '\\');
}

static bool is_same_character(char a, char b, bool ignores_case)
{
    return a == b || (ignores_case && is_letter(a) && (a ^ b) == ('a' ^ 'A'));
}

/* The length of `prefix` as `text` spells it, or 0. Besides a separator and the end, `terminators` may follow it. */
static size_t match(const char *prefix, const char *text, const char *terminators)
{
    bool ignores_case = is_windows_path(prefix);
    const char *at = text;
    while (*prefix) {
        if (is_one_of(*prefix, separators) && is_one_of(*at, separators)) {
            prefix += strspn(prefix, separators);
            at += strspn(at, separators);
        } else if (!is_same_character(*prefix++, *at++, ignores_case)) {
            return 0;
        }
    }
    bool ends_component =
        !*at || is_one_of(*at, separators) || is_one_of(at[-1], separators) || is_one_of(*at, terminators);
    return ends_component ? (size_t)(at - text) : 0;
}

/* Appends the replacement for the start of `text`, and returns how much it replaces. */
static size_t replace_start(Arena *arena, PrefixMap map, const char *text, const char *terminators, Text *out)
{
    for (uint32_t i = map.count; i-- > 0;) {
        size_t length = match(map.items[i].old_prefix, text, terminators);
        if (length) {
            text_append(arena, out, map.items[i].new_prefix, strlen(map.items[i].new_prefix));
            return length;
        }
    }
    return 0;
}

const char *prefix_map_path(Arena *arena, PrefixMap map, const char *path)
{
    Text out = {0};
    path += replace_start(arena, map, path, "", &out);
    text_append(arena, &out, path, strlen(path));
    return out.items;
}

static void map_words(Arena *arena, PrefixMap map, const char *at, const char *end, Text *out)
{
    bool starts_word = true;
    bool in_option = false; /* only dashes and letters since the word began with a dash, as in -I/usr/include */
    while (at < end) {
        size_t length = starts_word || in_option ? replace_start(arena, map, at, word_breaks, out) : 0;
        if (length) {
            starts_word = in_option = false;
            at += length;
            continue;
        }
        in_option = *at == '-' ? starts_word || in_option : in_option && is_letter(*at);
        starts_word = is_one_of(*at, word_breaks);
        text_append(arena, out, at++, 1);
    }
}

const char *prefix_map_command(Arena *arena, PrefixMap map, const char *command)
{
    Text out = {0};
    map_words(arena, map, command, command + strlen(command), &out);
    return text_string(out);
}

/* A preprocessor leaves `#line 1 "path"` or `# 1 "path"`. For SPIR-V 1.0, glslang puts its options in comments. */
static bool is_from_compiler(const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return has_prefix(line, "// OpModuleProcessed ");
    line += 1 + strspn(line + 1, " \t");
    return has_prefix(line, "line") || is_one_of(*line, "0123456789");
}

const char *prefix_map_source(Arena *arena, PrefixMap map, const char *source)
{
    Text out = {0};
    while (*source) {
        size_t length = strcspn(source, "\n");
        length += source[length] == '\n';
        if (is_from_compiler(source))
            map_words(arena, map, source, source + length, &out);
        else
            text_append(arena, &out, source, length);
        source += length;
    }
    return text_string(out);
}
