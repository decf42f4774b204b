#include "server/config/config.h"

#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/paths.h"
#include "base/io/text_lines.h"
#include "base/os/cpu_quota.h"
#include "base/os/sockets.h"
#include "base/spelling.h"

#include <ctype.h>
#include <stdlib.h>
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

static char *resolve_value(const Flag *setting, Span value, const char *file)
{
    if (setting->read == flag_switch && value.size == 0)
        return copy_string("true");
    char *text = copy_span(value);
    bool is_relative = strcmp(setting->value, "FILE") == 0 && value.size > 0 && os_root_length(text) == 0;
    char *resolved = format_string("%.*s%s", is_relative ? (int)(path_last_part(file) - file) : 0, file, text);
    free(text);
    return resolved;
}

static const Flag *find_setting(Span name, Problem *problem)
{
    Suggestion suggestion = {.typed = name};
    for (const Flag *row = settings; row->name || row->heading; row++) {
        if (row->name && span_equals(name, row->name + 2))
            return row;
        if (row->name)
            suggestion_consider(&suggestion, span_of(row->name + 2));
    }
    refuse(problem, "unknown setting '%.*s'%s", (int)name.size, name.data,
           suggestion_question(&suggestion, "; see spvoptd --help"));
    return NULL;
}

static bool read_line(Span line, const char *path, CommandLine *flags, Problem *problem)
{
    const Flag *flag = find_setting(take_name(&line), problem);
    if (!flag)
        return false;
    Flag setting = *flag;
    setting.name += 2;
    Span value = {0};
    Problem cause;
    if (!take_value(line, &value, &cause))
        return refuse(problem, "%s %s", setting.name, cause.text);
    const char *text = string_list_add(&flags->strings, resolve_value(&setting, value, path));

    /* A flag overrides the line, which must still be right. */
    Config overridden = {0};
    void *config = command_line_given(flags, flag->name) ? &overridden : flags->arguments;
    bool valid = flag_apply(&setting, text, config, flags, problem);
    config_free(&overridden);
    return valid;
}

/* A `name = value` line for each setting, and comments after '#'. */
static bool config_file_read(const char *path, CommandLine *flags, Problem *problem)
{
    Buffer contents = {0};
    bool good = text_lines_load(path, "configuration file", &contents, problem);
    Span text = buffer_span(&contents);
    for (size_t number = 1; good && text.size > 0; number++) {
        Span line = span_trim(text_take_line(&text));
        Problem cause;
        if (line.size > 0 && line.data[0] != '#' && !read_line(line, path, flags, &cause))
            good = refuse(problem, "%s:%zu: %s", path, number, cause.text);
    }
    buffer_free(&contents);
    return good;
}

static bool add_default_address(Config *config, StringList *strings, Problem *problem)
{
    char *text = os_user_address("spvopt", problem);
    if (!text)
        return false;
    string_list_add(strings, text);
    config->addresses = allocate(sizeof(Address));
    config->address_count = 1;
    return address_parse(text, config->addresses, problem);
}

static bool check_address(const Config *config, const Address *address, Problem *problem)
{
    if (address_is_network(address) && !config->token_file)
        return refuse(problem, "%s needs --token-file: a network listener takes no client without a token",
                      address->text);
    if (address_uses_tls(address) && (!config->tls_cert || !config->tls_key))
        return refuse(problem, "%s needs --tls-cert and --tls-key", address->text);
    return true;
}

bool config_finish(CommandLine *line, Problem *problem)
{
    Config *config = line->arguments;
    if (config->is_worker)
        return true;
    if (config->file && !config_file_read(config->file, line, problem))
        return false;
    if (config->workers == 0)
        config->workers = default_worker_count();
    if (config->address_count == 0 && !config->stdio)
        return add_default_address(config, &line->strings, problem);
    for (size_t i = 0; i < config->address_count; i++) {
        if (!check_address(config, &config->addresses[i], problem))
            return false;
    }
    return true;
}

void config_free(void *config)
{
    free(((Config *)config)->addresses);
}
