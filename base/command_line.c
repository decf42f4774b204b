#include "base/command_line.h"

#include "base/buffer.h"

#include <string.h>

bool command_line_next(CommandLine *line)
{
    if (!*line->next)
        return false;
    line->current = *line->next++;
    return true;
}

bool command_line_is(const CommandLine *line, const char *flag)
{
    return strcmp(line->current, flag) == 0;
}

bool command_line_has(const CommandLine *line, const char *flag)
{
    size_t length = strlen(flag);
    if (strncmp(line->current, flag, length) != 0)
        return false;
    return length == 2 || line->current[length] == '\0' || line->current[length] == '=';
}

bool command_line_text(CommandLine *line, const char *flag, const char **value, Problem *problem)
{
    const char *attached = line->current + strlen(flag);
    if (*attached) {
        *value = *attached == '=' ? attached + 1 : attached;
        return true;
    }
    if (!*line->next)
        return refuse(problem, "%s needs a value", flag);
    *value = *line->next++;
    return true;
}

bool command_line_count(CommandLine *line, const char *flag, size_t most, size_t *value, Problem *problem)
{
    const char *text = "";
    if (!command_line_text(line, flag, &text, problem))
        return false;
    if (!span_to_size(span_of(text), value) || *value < 1 || *value > most)
        return refuse(problem, "%s needs a whole number from 1 to %zu, not '%s'", flag, most, text);
    return true;
}
