/* `spvopt watch`: builds the shaders of a folder or a manifest, and each again whenever it or an include is saved. */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/files.h"
#include "clients/output/messages.h"
#include "clients/watch/targets.h"

#include <stdlib.h>
#include <string.h>

/* Only what differs is built again. Otherwise a log that keeps overflowing the queue would let no build finish. */
static void on_lost_track(void *context)
{
    Watch *watch = context;
    for_each_listed(Target, target, &watch->targets, link) {
        if (!folder_watch_resume(&watch->folders, &target->sources))
            mark_changed(target);
    }
    watch->finder->lost_track(watch);
}

static void on_changed(void *context, const char *path)
{
    Watch *watch = context;
    for_each_listed(Target, target, &watch->targets, link) {
        if (sources_depend_on(&target->sources, path))
            mark_changed(target);
    }
    watch->finder->changed(watch, path);
}

static void on_subscriptions(void *context)
{
    wake_in(context, 0);
}

static void on_interrupted(void *context)
{
    stop_watching(context, STATUS_DONE);
}

static void on_watch_failed(void *context, const char *message)
{
    (void)context;
    print_error("%s", message);
}

static void on_daemon_changed(void *context, const Answer *error)
{
    Watch *watch = context;
    if (!error) {
        print_line("publishing to %s", watch->arguments->build.endpoint.text);
    } else if (error_is_passing(error)) {
        print_line("%s; building here, and publishing once it is back", error->message);
    } else {
        print_error("%s", error->message);
        stop_watching(watch, STATUS_USAGE_OR_IO);
    }
}

static void announce(const Watch *watch)
{
    const WatchArguments *arguments = watch->arguments;
    size_t count = watch->targets.length;
    char *unused = arguments->manifest ? NULL : path_join(arguments->folder, USUAL_MANIFEST_NAME);
    if (arguments->manifest)
        print_line("watching %s: %zu shader%s, %zu variants", arguments->manifest, count, count == 1 ? "" : "s",
                   watch->manifest.manifest.variant_count);
    else
        print_line("watching %s: %zu shader%s%s", arguments->folder, count, count == 1 ? "" : "s",
                   count == 0 ? " so far; --shaders says which files count" : "");
    if (unused && path_exists(unused))
        print_line("not reading %s: to build its variants, give it in place of the folder", unused);
    free(unused);
    if (!arguments->output && !arguments->build.endpoint.text)
        print_line("only checking them: -o DIR writes the modules, and --connect publishes them");
}

static int run(const CommandLine *line)
{
    const WatchArguments *arguments = line->arguments;
    Watch watch = {arguments, arguments->manifest ? &manifest_finder : &tree_finder, .status = STATUS_USAGE_OR_IO};
    watch.folders = (FolderWatch){&watch.loop, &watch, .changed = on_changed, .lost_track = on_lost_track,
                                  .failed = on_watch_failed};
    watch.builder = (Builder){&watch.loop, &arguments->build, &watch, on_daemon_changed, .interrupted = on_interrupted};
    if (!builder_begin(&watch.builder, "spvopt watch", arguments->parallelism))
        return STATUS_USAGE_OR_IO;
    uv_timer_init(&watch.loop, &watch.timer);
    watch.timer.data = &watch;
    watch.subscriptions = (Subscriptions){&watch.builder, &watch, .answered = on_subscriptions};
    watch.finder->begin(&watch);
    announce(&watch);
    builder_run(&watch.builder);
    subscriptions_free(&watch.subscriptions);
    return (int)watch.status;
}

#define FIELD(name) offsetof(WatchArguments, name)

static const Flag watch_flags[] = {
    {.heading = "Watching"},
    {"-o", "DIR", flag_text, FIELD(output), .once = true, .help = "Write the modules here: x.frag becomes x.frag.spv"},
    {"-j", "N", flag_number, FIELD(parallelism), .least = 1, .most = 1024,
     .help = "Build N shaders at once (default: one for each CPU)"},
    {"--json", NULL, flag_switch, FIELD(json), .help = "Print one JSON object for each build on stdout"},
    {.include = build_flags, .offset = FIELD(build)},
    {0},
};

/* Later mistakes are outlasted, but there is no use in starting with one. */
static bool check_manifest(WatchArguments *arguments, Problem *problem)
{
    Manifest manifest;
    ManifestRequest request = {arguments->manifest, arguments->output, .overrides = &arguments->build.overrides};
    bool is_valid = manifest_load(&manifest, &request, problem);
    manifest_free(&manifest);
    return is_valid;
}

static bool watch_arguments_check(CommandLine *line, Problem *problem)
{
    WatchArguments *arguments = line->arguments;
    const char *operand = line->operands[0];
    if (arguments->parallelism == 0)
        arguments->parallelism = uv_available_parallelism();
    if (line->operand_count > 1)
        return refuse(problem, "watch takes one folder, and has '%s' and '%s'", operand, line->operands[1]);
    if (!operand)
        return refuse(problem,
                      "watch needs a folder or a manifest: spvopt watch DIR -o OUT, or with --connect to publish");
    if (path_ends_with(operand, ".json") && !path_is_folder(operand))
        arguments->manifest = operand;
    else if (!path_is_folder(operand))
        return refuse(problem, "cannot watch %s: %s", operand,
                      path_exists(operand) ? "it is not a folder, nor a manifest, whose name ends in .json"
                                           : "there is no such folder");
    const char *output = arguments->output;
    if (output && (path_is_stdout(output) || (path_exists(output) && !path_is_folder(output))))
        return refuse(problem, "-o must name a folder, not '%s'", output);
    size_t length = arguments->manifest ? (size_t)(path_last_part(operand) - operand) : strlen(operand);
    arguments->folder = string_list_add(&line->strings, copy_span((Span){operand, length}));
    arguments->root = path_absolute(arguments->folder);
    return build_settings_finish(line, &arguments->build, problem) &&
           (!arguments->manifest || check_manifest(arguments, problem));
}

static void watch_arguments_free(void *arguments)
{
    WatchArguments *watch = arguments;
    build_settings_free(&watch->build);
    free(watch->root);
}

const Command watch_command = {
    .name = "watch",
    .summary = "Compile, optimize and publish shaders as they are saved",
    .usage = "[options] DIR\n[options] MANIFEST.json",
    .description =
        "Builds the shaders and *.spv files under DIR, or the variants in a manifest, and each again when it or an\n"
        "include changes. The default is -O. With a daemon it publishes each under its path in DIR, or its variant's\n"
        "name. It runs until it is interrupted.",
    .flags = watch_flags,
    .size = sizeof(WatchArguments),
    .takes_operands = true,
    .check = watch_arguments_check,
    .run = run,
    .release = watch_arguments_free,
};
