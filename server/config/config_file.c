#include "server/config/config_file.h"

#include "base/allocate.h"
#include "base/io/text_lines.h"
#include "server/config/settings.h"

#include <ctype.h>
#include <string.h>

static Span take_name(Span *line)
{
    if (span_starts_with(*line, "--"))
        *line = span_after(*line, 2);
    Span name = {line->data, 0};
    while (name.size < line->size && name.data[name.size] != '=' && !isspace((uint8_t)name.data[name.size]))
        name.size++;
    *line = span_trim_start(span_after(*line, name.size));
    if (span_starts_with(*line, "="))
        *line = span_after(*line, 1);
    return name;
}

/* A '#' inside a word, as in a password, starts no comment. */
static Span without_comment(Span text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '#' && (i == 0 || isspace((uint8_t)text.data[i - 1])))
            return span_trim((Span){text.data, i});
    }
    return span_trim(text);
}

static bool take_value(Span rest, Span *value, Problem *problem)
{
    rest = span_trim(rest);
    if (!span_starts_with(rest, "\"") && !span_starts_with(rest, "'")) {
        *value = without_comment(rest);
        return true;
    }
    const char *end = memchr(rest.data + 1, rest.data[0], rest.size - 1);
    if (!end)
        return refuse(problem, "has no closing quote");
    *value = (Span){rest.data + 1, (size_t)(end - rest.data) - 1};
    return without_comment(span_after(rest, value->size + 2)).size == 0 ||
           refuse(problem, "has more text after its closing quote");
}

static char *resolve_value(const Setting *setting, Span value, const char *file)
{
    if (setting->kind == SETTING_SWITCH && value.size == 0)
        return copy_string("true");
    const char *slash = strrchr(file, '/');
    bool is_relative = setting->kind == SETTING_PATH && value.size > 0 && value.data[0] != '/';
    int folder_length = is_relative && slash ? (int)(slash - file) + 1 : 0;
    return format_string("%.*s%.*s", folder_length, file, (int)value.size, value.data);
}

static bool read_line(Span line, const char *path, Config *config, Problem *problem)
{
    Span name = take_name(&line);
    const Setting *setting = setting_find(name);
    if (!setting)
        return refuse(problem, "unknown setting '%.*s'; see spvoptd --help", (int)name.size, name.data);
    Span value = {0};
    Problem cause;
    if (take_value(line, &value, &cause) &&
        setting_apply(setting, config_keep(config, resolve_value(setting, value, path)), config, &cause))
        return true;
    return refuse(problem, "%s %s", setting->name, cause.text);
}

bool config_file_read(const char *path, Config *config, Problem *problem)
{
    Buffer contents = {0};
    bool good = text_lines_load(path, "configuration file", &contents, problem);
    Span text = buffer_span(&contents);
    for (size_t number = 1; good && text.size > 0; number++) {
        Span line = span_trim(text_take_line(&text));
        Problem cause;
        if (line.size > 0 && line.data[0] != '#' && !read_line(line, path, config, &cause))
            good = refuse(problem, "%s:%zu: %s", path, number, cause.text);
    }
    buffer_free(&contents);
    return good;
}
