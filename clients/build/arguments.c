#include "clients/build/arguments.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "base/os/cpu_quota.h"
#include "base/os/file_system.h"
#include "clients/flags/optimizer_flags.h"
#include "opt/optimize.h"

#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(BuildArguments, name)

static bool read_shard(const GivenFlag *given)
{
    Shard *shard = given->field;
    Span rest = span_of(given->text);
    Span number = span_take_until(&rest, '/');
    return (span_to_size(number, &shard->number) && span_to_size(rest, &shard->count) && shard->number >= 1 &&
            shard->number <= shard->count && shard->count <= MOST_VARIANTS) ||
           refuse(given->problem, "--shard needs K/N, with K from 1 to N, not '%s'", given->text);
}

static bool read_growth(const GivenFlag *given)
{
    BaselineSettings *baseline = given->field;
    char *end = NULL;
    baseline->limits_growth = true;
    baseline->most_growth = strtod(given->text, &end);
    return (end != given->text && (!*end || strcmp(end, "%") == 0) && baseline->most_growth >= 0) ||
           refuse(given->problem, "--max-growth needs a percentage such as 5 or 2.5%%, not '%s'", given->text);
}

const Flag build_command_flags[] = {
    {.heading = "Building"},
    {"-o", "DIR", flag_text, FIELD(output), .once = true, .help = "Write the modules and their index here"},
    {"-j", "N", flag_number, FIELD(parallelism), .least = 1, .most = 1000,
     .help = "Build N variants at once (default: one for each CPU)"},
    {"--json", NULL, flag_switch, FIELD(json), .help = "Print one JSON object for each variant on stdout"},
    {"--shard", "K/N", read_shard, FIELD(shard), .initial = "1/1", .help = "Build only the Kth of N equal shares"},
    {"--depfile", "FILE", flag_text, FIELD(depfile), .once = true,
     .help = "List the files that were read here (default: index.d beside the index)"},
    {"--symbols", "DIR", flag_text, FIELD(symbols), .once = true,
     .help = "Also copy the debug twins to this symbol folder, from which nothing is removed"},

    {.heading = "Caching"},
    {"--cache", "DIR", flag_text, FIELD(cache_folder), .once = true,
     .help = "Keep results here (default: spvopt in the user's cache folder)"},
    {"--cache-bytes", "SIZE", flag_bytes, FIELD(cache.limit), .initial = "2GiB",
     .help = "Beyond this, the least recently used results go"},
    {"--redis", "URL", flag_text, FIELD(redis_url), .may_be_empty = true,
     .help = "Share results through this Redis or Valkey (default: $SPVOPT_BUILD_REDIS)"},
    {"--redis-expiry-seconds", "N", flag_number, FIELD(cache.redis_expiry_seconds), .initial = "604800", .least = 1,
     .most = INT32_MAX, .help = "How long Redis keeps each result"},

    {.heading = "Comparing"},
    {"--baseline", "INDEX", flag_text, FIELD(baseline.path), .once = true,
     .help = "List what grew and whose layout changed since the build that wrote INDEX"},
    {"--max-growth", "PERCENT", read_growth, FIELD(baseline), .help = "Fail if a variant's instructions grew by more"},
    {"--frozen-layouts", NULL, flag_switch, FIELD(baseline.freezes_layouts),
     .help = "Fail if a variant's layout changed"},

    {.include = compiler_flags, .offset = FIELD(settings.compiler)},
    {.include = log_flags, .offset = FIELD(log)},
    {.derive = add_optimize_options, .offset = FIELD(settings.options)},
    {0},
};

/* The build removes old twins from its own folder of them, so that is no archive. */
static bool archives_in_place(const BuildArguments *arguments)
{
    char *given = path_join(arguments->output, TWIN_FOLDER_NAME);
    char *own = path_canonical(given);
    char *archive = path_canonical(arguments->symbols);
    bool is_same = paths_equal(own, archive);
    free(archive);
    free(own);
    free(given);
    return is_same;
}

static bool check_paths(const CommandLine *line, const BuildArguments *arguments, Problem *problem)
{
    if (line->operand_count > 1)
        return refuse(problem, "build takes one manifest, and has '%s' and '%s'", line->operands[0], line->operands[1]);
    if (!arguments->manifest || !arguments->output)
        return refuse(problem, "build needs a manifest and a folder: spvopt build shaders.json -o out");
    if (path_is_stdin(arguments->manifest))
        return refuse(problem, "the manifest must be a file, since its paths are relative to it");
    const char *output = arguments->output;
    if (path_is_stdout(output) || (path_exists(output) && !path_is_folder(output)))
        return refuse(problem, "-o must name a folder, not '%s'", output);
    if (arguments->symbols && archives_in_place(arguments))
        return refuse(problem, "--symbols needs another folder than %s, from which the build removes old twins",
                      arguments->symbols);
    const char *log = log_destination(&arguments->log);
    return !arguments->json || !log || !path_is_stdout(log) ||
           refuse(problem, "--json and the diagnostics cannot share stdout; give --diagnostics-output");
}

static char *default_cache_folder(void)
{
    char *caches = os_cache_folder();
    char *folder = caches ? path_join(caches, "spvopt") : NULL;
    free(caches);
    return folder;
}

bool build_arguments_check(CommandLine *line, Problem *problem)
{
    BuildArguments *arguments = line->arguments;
    arguments->manifest = line->operands[0];
    if (arguments->parallelism == 0)
        arguments->parallelism = default_worker_count();
    const BaselineSettings *baseline = &arguments->baseline;
    if (!baseline->path && (baseline->limits_growth || baseline->freezes_layouts))
        return refuse(problem, "%s needs --baseline", baseline->limits_growth ? "--max-growth" : "--frozen-layouts");
    CacheSettings *cache = &arguments->cache;
    cache->folder = arguments->cache_folder ? path_absolute(arguments->cache_folder) : default_cache_folder();
    const char *redis = arguments->redis_url ? arguments->redis_url : getenv("SPVOPT_BUILD_REDIS");
    cache->has_redis = redis && *redis;
    return check_paths(line, arguments, problem) &&
           (!cache->has_redis || redis_url_parse(redis, &cache->redis, problem)) &&
           optimizer_check_options(&arguments->settings.options, problem->text, sizeof problem->text);
}

void build_arguments_free(void *arguments)
{
    BuildArguments *build = arguments;
    build_settings_free(&build->settings);
    redis_url_free(&build->cache.redis);
    free(build->cache.folder);
}
