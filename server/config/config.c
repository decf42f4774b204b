#include "server/config/config.h"

#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/os/cpu_quota.h"
#include "base/os/sockets.h"
#include "server/config/config_file.h"

#include <stdlib.h>

static bool add_default_address(Config *config, StringList *strings, Problem *problem)
{
    char *folder = os_runtime_folder(problem);
    if (!folder)
        return false;
    const char *text = string_list_add(strings, format_string("unix:%s/spvopt.sock", folder));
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
