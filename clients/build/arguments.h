/* The command line of `spvopt build`. */
#ifndef CLIENTS_BUILD_ARGUMENTS_H
#define CLIENTS_BUILD_ARGUMENTS_H

#include "base/flags/command_line.h"
#include "clients/build/baseline.h"
#include "clients/build/cache.h"
#include "clients/build/output_folder.h"
#include "clients/compile/build_settings.h"
#include "clients/output/diagnostic_log.h"

typedef struct BuildArguments {
    const char *manifest;
    const char *output;
    const char *symbols; /* these are NULL unless given */
    const char *depfile;
    const char *cache_folder;
    const char *redis_url;
    size_t parallelism;
    bool json;
    Shard shard;
    BuildSettings settings; /* its options are only those that were given */
    CacheSettings cache;
    BaselineSettings baseline;
    LogSettings log;
} BuildArguments;

extern const Flag build_command_flags[];

bool build_arguments_check(CommandLine *line, Problem *problem);
void build_arguments_free(void *arguments);

#endif
