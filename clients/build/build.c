/* `spvopt build`: every variant of a manifest, into one folder. */
#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/build/arguments.h"
#include "clients/build/prune.h"
#include "clients/build/scheduler.h"
#include "clients/build/tally.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"

#include <stdlib.h>
#include <string.h>

static ExitStatus report(const Problem *problem)
{
    print_error("%s", problem->text);
    return STATUS_USAGE_OR_IO;
}

/* A twin's name holds its hash, so one that is there already is the same. */
static bool archive_twin(const BuildArguments *arguments, const char *twin, Problem *problem)
{
    char *source = path_join(arguments->output, twin);
    char *copy = path_join(arguments->symbols, path_last_part(twin));
    Buffer contents = {0};
    int status = 0;
    if (file_size(copy) != file_size(source)) {
        status = read_file(source, &contents);
        status = status < 0 ? status : write_file_and_folders(copy, buffer_span(&contents), audience_of(source));
    }
    if (status < 0)
        refuse(problem, "cannot copy %s to %s: %s", source, arguments->symbols, uv_strerror(status));
    buffer_free(&contents);
    free(copy);
    free(source);
    return status >= 0;
}

static bool archive_twins(const BuildArguments *arguments, const Tally *tally, Problem *problem)
{
    for (size_t i = 0; arguments->symbols && i < tally->count; i++) {
        if (tally->records[i].twin && !archive_twin(arguments, tally->records[i].twin, problem))
            return false;
    }
    return true;
}

/* The folders count too, since a new file there may match a pattern. */
static bool write_dependencies(const BuildArguments *arguments, Tally *tally, ExitStatus status, Problem *problem)
{
    const StringList *folders = &tally->project->manifest->searched_folders;
    for (size_t i = 0; i <= folders->count; i++) {
        char *path = path_resolved(i < folders->count ? folders->strings[i] : arguments->manifest);
        if (path)
            dependencies_add(&tally->dependencies, path);
        free(path);
    }
    char *index = path_join(arguments->output, tally->project->outputs->index_name);
    char *beside = depfile_beside(index);
    if (status !=
        STATUS_DONE) { /* Make would take the index for up to date, unless it needs a file that never exists */
        char *never = path_join(tally->project->outputs->canonical, ".spvopt-failed");
        dependencies_add(&tally->dependencies, never);
        free(never);
    }
    bool is_written =
        write_depfile(&tally->dependencies, arguments->depfile ? arguments->depfile : beside, index, problem);
    free(beside);
    free(index);
    return is_written;
}

static ExitStatus conclude(const BuildArguments *arguments, const BuildIndex *baseline, Tally *tally)
{
    OutputFolder *outputs = tally->project->outputs;
    ExitStatus status = tally->has_unwritten      ? STATUS_USAGE_OR_IO
                        : tally->failed_count > 0 ? STATUS_REJECTED
                                                  : STATUS_DONE;
    /* The baseline may be this folder's own index, whose layouts are about to go. */
    if (arguments->baseline.path &&
        !baseline_compare(&arguments->baseline, baseline, arguments->output, tally->records, tally->count))
        raise_status(&status, STATUS_REJECTED);
    Problem problem;
    if (!archive_twins(arguments, tally, &problem))
        return report(&problem);
    note_unwanted_outputs(outputs);
    if (!output_folder_write_index(outputs, tally->records, tally->count, audience_of(arguments->manifest), &problem))
        return report(&problem);
    prune_outputs(outputs);
    return write_dependencies(arguments, tally, status, &problem) ? status : report(&problem);
}

static ExitStatus build(const BuildArguments *arguments, const Manifest *manifest, const BuildIndex *baseline,
                        OutputFolder *outputs, uint64_t started)
{
    size_t count = planned_variant_count(manifest, arguments->shard);
    ProgressBar progress;
    progress_init(&progress, count);
    Project project = {manifest, &arguments->settings.compiler, build_cache_open(&arguments->cache), outputs};
    Tally tally = {&project, arguments->manifest, arguments->json, &progress,
                   .records = allocate((count + 1) * sizeof(VariantRecord))};
    Planner planner = {&project, arguments->cache.folder, .dependencies = &tally.dependencies};
    Schedule schedule = {&planner,  &arguments->settings, arguments->parallelism, &progress,
                         tally_add, .context = &tally};
    bool is_whole = run_schedule(&schedule);
    planner_free(&planner);

    DiagnosticLog log;
    log_begin(&log, &arguments->log);
    log.audience = tally.audience;
    tally_log_faults(&tally, &log);
    Problem problem;
    ExitStatus status =
        log_end(&log, is_whole ? NULL : "the build was stopped", &problem) ? STATUS_DONE : report(&problem);
    build_cache_close(project.cache);
    if (is_whole) {
        raise_status(&status, conclude(arguments, baseline, &tally));
        tally_print_summary(&tally, schedule.compilation_count, (double)(uv_hrtime() - started) / 1e9);
    } else {
        print_error("the build was stopped after %zu of %zu variants; the next one goes on from there", tally.count,
                    count);
        raise_status(&status, schedule.was_interrupted ? STATUS_RETRY : STATUS_USAGE_OR_IO);
    }
    tally_free(&tally);
    return status;
}

/* The build replaces its own index even if it fails, so a second try would pass. */
static bool check_budget(const BuildArguments *arguments, const OutputFolder *outputs, Problem *problem)
{
    const BaselineSettings *baseline = &arguments->baseline;
    if (!baseline->limits_growth && !baseline->freezes_layouts)
        return true;
    char *given = path_canonical(baseline->path);
    const char *name = path_within(given, outputs->canonical);
    bool is_own = name && paths_equal(name, outputs->index_name);
    free(given);
    return !is_own || refuse(problem, "a budget needs a baseline that this build does not replace; copy %s elsewhere",
                             outputs->path);
}

static int run(const CommandLine *line)
{
    const BuildArguments *arguments = line->arguments;
    uint64_t started = uv_hrtime();
    OptionOverrides overrides = option_overrides(line, &arguments->settings.options, &arguments->settings.compiler);
    ManifestRequest request = {arguments->manifest, arguments->output, .overrides = &overrides};
    Manifest manifest;
    BuildIndex baseline = {0};
    Problem problem;
    ExitStatus status = STATUS_USAGE_OR_IO;
    if (manifest_load(&manifest, &request, &problem) &&
        (!arguments->baseline.path || baseline_read(arguments->baseline.path, &baseline, &problem))) {
        OutputFolder outputs;
        bool is_open = output_folder_open(&outputs, arguments->output, arguments->shard, arguments->manifest,
                                          arguments->cache.folder, &problem) &&
                       check_budget(arguments, &outputs, &problem);
        status = is_open ? build(arguments, &manifest, &baseline, &outputs, started) : report(&problem);
        output_folder_close(&outputs);
    } else {
        report(&problem);
    }
    index_free(&baseline);
    manifest_free(&manifest);
    return (int)status;
}

const Command build_command = {
    .name = "build",
    .summary = "Compile and optimize every variant in a manifest",
    .usage = "[options] MANIFEST -o DIR",
    .description =
        "Builds what has changed, through a cache, and writes DIR/index.json, from each variant to its files. The "
        "default\n"
        "is -O, and flags override the manifest's options. A whole manifest, for six variants:\n"
        "{\"shaders\": [{\"source\": \"mesh.frag\", \"axes\": {\"NORMAL_MAP\": [0, 1], \"LIGHTS\": [1, 4, 16]}}]}",
    .flags = build_command_flags,
    .size = sizeof(BuildArguments),
    .takes_operands = true,
    .check = build_arguments_check,
    .run = run,
    .release = build_arguments_free,
};
