#include "server/config/config.h"

#include "base/allocate.h"
#include "base/command_line.h"
#include "base/os/sockets.h"
#include "server/config/config_file.h"
#include "server/config/settings.h"

#include <stdlib.h>
#include <string.h>

const char *config_keep(Config *config, char *text)
{
    config->kept_texts = reallocate(config->kept_texts, (config->kept_text_count + 1) * sizeof text);
    config->kept_texts[config->kept_text_count++] = text;
    return text;
}

static bool read_setting(Config *config, CommandLine *line, Problem *problem)
{
    Span flag = {line->current, strcspn(line->current, "=")};
    const Setting *setting = span_starts_with(flag, "--") ? setting_find(span_after(flag, 2)) : NULL;
    /* The value is left out, since it may be a secret under a misspelt name. */
    if (!setting)
        return refuse(problem, "unknown argument '%.*s'; see spvoptd --help", (int)flag.size, flag.data);

    const char *value = "true";
    if (flag.data[flag.size] == '=')
        value = flag.data + flag.size + 1;
    else if (setting->kind != SETTING_SWITCH)
        value = command_line_next(line) ? line->current : "";
    Problem cause;
    return setting_apply(setting, value, config, &cause) || refuse(problem, "--%s %s", setting->name, cause.text);
}

static bool read_flag(Config *config, CommandLine *line, const char **file, Problem *problem)
{
    if (command_line_has(line, "--config"))
        return (!*file || refuse(problem, "--config is given twice")) &&
               command_line_text(line, "--config", file, problem);
    if (command_line_is(line, WORKER_FLAG))
        config->mode = MODE_WORKER;
    else if (command_line_is(line, "--check-config"))
        config->mode = MODE_CHECK_CONFIG;
    else if (command_line_is(line, "--version"))
        config->mode = MODE_SHOW_VERSION;
    else if (command_line_is(line, "--help") || command_line_is(line, "-h"))
        config->mode = MODE_SHOW_HELP;
    else
        return read_setting(config, line, problem);
    return true;
}

/* Gives the configuration file that the flags name, if any. */
static bool read_flags(Config *config, char **argv, const char **file, Problem *problem)
{
    *file = NULL;
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (!read_flag(config, &line, file, problem))
            return false;
    }
    return true;
}

/* The flags have been read once, to find the file. They are read again after it, so that they win. */
static bool put_file_under_flags(Config *config, const char *file, char **argv, Problem *problem)
{
    bool flags_have_addresses = config->address_count > 0;
    if (!config_file_read(file, config, problem))
        return false;
    if (flags_have_addresses)
        config->address_count = 0;
    return read_flags(config, argv, &file, problem);
}

static bool add_default_address(Config *config, Problem *problem)
{
    char *folder = os_runtime_folder(problem);
    if (!folder)
        return false;
    const char *text = config_keep(config, format_string("unix:%s/spvopt.sock", folder));
    free(folder);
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

bool config_read(Config *config, int argc, char **argv, Problem *problem)
{
    *config = (Config){0};
    settings_apply_defaults(config);
    const char *file = NULL;
    if (argc > 0 && !read_flags(config, argv, &file, problem))
        return false;
    if (config->mode != MODE_DAEMON && config->mode != MODE_CHECK_CONFIG)
        return true;
    if (file && !put_file_under_flags(config, file, argv, problem))
        return false;
    if (config->address_count == 0 && !config->stdio)
        return add_default_address(config, problem);
    for (size_t i = 0; i < config->address_count; i++) {
        if (!check_address(config, &config->addresses[i], problem))
            return false;
    }
    return true;
}

void config_free(Config *config)
{
    for (size_t i = 0; i < config->kept_text_count; i++)
        free(config->kept_texts[i]);
    free(config->kept_texts);
    free(config->addresses);
}
