/* `spvopt watch`: builds a folder's shaders, and each again whenever it or an include is saved.
 *
 * There is next to no waiting for a burst of changes to end. A build starts at once, and the next change cancels it. */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "clients/compile/folder_watch.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "clients/symbols/twins.h"
#include "clients/watch/delivery.h"

#include <stdlib.h>
#include <string.h>

enum {
    SETTLE_MS = 2,  /* the several events of one save */
    GRACE_MS = 100, /* for a file that looks as if it were caught in the middle of a save */
};

typedef struct Watch Watch;

typedef struct Target {
    Watch *watch;
    ListNode link;
    char *path;
    Sources sources;    /* with their text only while it is being built */
    Build *build;       /* or NULL */
    uint64_t change;    /* the serial of the last change, or 0 if its build has started */
    uint64_t due;       /* by the loop's clock */
    bool has_had_grace; /* since that change */
} Target;

struct Watch {
    const WatchArguments *arguments;
    StringList route;  /* to the folder */
    const char *root;  /* the route's end */
    char *output_root; /* canonical too, or NULL */
    uv_loop_t loop;
    uv_timer_t timer;
    FolderWatch folders;
    Builder builder;
    LinkedList targets;
    size_t running;
    uint64_t change_count;
    ExitStatus status;
};

static void on_timer(uv_timer_t *timer);

static void wake_in(Watch *watch, uint64_t milliseconds)
{
    if (!uv_is_active((uv_handle_t *)&watch->timer) || uv_timer_get_due_in(&watch->timer) > milliseconds)
        uv_timer_start(&watch->timer, on_timer, milliseconds, 0);
}

static const char *name_of(const Target *target)
{
    return path_within(target->path, target->watch->root);
}

static void end_build(Target *target)
{
    target->build = NULL;
    target->watch->running--;
    sources_drop_text(&target->sources);
}

static void cancel(Target *target)
{
    if (target->build) {
        build_cancel(target->build);
        end_build(target);
    }
}

static void remove_target(Target *target)
{
    linked_list_remove(&target->link);
    cancel(target);
    sources_free(&target->sources);
    free(target->path);
    free(target);
}

static void stop(Watch *watch, ExitStatus status)
{
    watch->status = status;
    for_each_listed(Target, target, &watch->targets, link)
        remove_target(target);
    uv_close((uv_handle_t *)&watch->timer, NULL);
    folder_watch_close(&watch->folders);
    builder_close(&watch->builder);
}

static void mark_changed(Watch *watch, Target *target)
{
    cancel(target);
    target->change = ++watch->change_count;
    target->due = uv_now(&watch->loop) + SETTLE_MS;
    target->has_had_grace = false;
    wake_in(watch, SETTLE_MS);
}

static bool writes_beside_sources(const Watch *watch)
{
    return watch->output_root && strcmp(watch->output_root, watch->root) == 0;
}

/* x.frag.spv beside x.frag is what an earlier build left, and would take the same output. */
static bool is_wanted(const Watch *watch, const char *path)
{
    const Compiler *compiler = &watch->arguments->build.compiler;
    if (!path_ends_with(path, ".spv"))
        return compiler_takes(compiler, path, (Span){0});
    if (compiler->suffixes.count > 0 && !compiler_takes(compiler, path, (Span){0}))
        return false;
    char *source = copy_span((Span){path, strlen(path) - strlen(".spv")});
    bool has_source = path_exists(source) && compiler_takes(compiler, source, (Span){0});
    free(source);
    return !has_source && !is_twin_name(path) && !writes_beside_sources(watch);
}

static bool is_shader_file(const Watch *watch, const char *path)
{
    return is_wanted(watch, path) && path_exists(path) && !path_is_folder(path) && !path_is_special(path);
}

static Target *add_target(Watch *watch, const char *path)
{
    Target *target = allocate(sizeof *target);
    *target = (Target){.watch = watch, .path = copy_string(path)};
    linked_list_prepend(&watch->targets, &target->link, target);
    return target;
}

static void visit_file(void *context, const char *path)
{
    Watch *watch = context;
    if (is_shader_file(watch, path)) {
        Target *target = linked_list_find(&watch->targets, offsetof(Target, path), path);
        mark_changed(watch, target ? target : add_target(watch, path));
    }
}

static void visit_new_file(void *context, const char *path)
{
    Watch *watch = context;
    if (is_shader_file(watch, path) && !linked_list_find(&watch->targets, offsetof(Target, path), path))
        mark_changed(watch, add_target(watch, path));
}

/* Folders outside the tree are watched too, for the includes in them. */
static bool is_in_tree(const Watch *watch, const char *path)
{
    const char *name = path_within(path, watch->root);
    bool output_is_below =
        watch->output_root && !writes_beside_sources(watch) && path_within(watch->output_root, watch->root);
    return name && name[0] != '.' && !strstr(name, "/.") && !(output_is_below && path_within(path, watch->output_root));
}

static bool enter_folder(void *context, const char *path)
{
    Watch *watch = context;
    if (!is_in_tree(watch, path))
        return false;
    folder_watch_add(&watch->folders, path);
    return true;
}

static void scan(Watch *watch, const char *folder)
{
    visit_tree(folder, &(TreeVisitor){watch, enter_folder, .visit_file = visit_file});
}

/* The folder may be behind a link that now points elsewhere. Its shaders keep their names, and so move along. */
static void find_root(Watch *watch)
{
    StringList old_route = watch->route;
    const char *old_root = watch->root;
    watch->route = (StringList){0};
    folder_watch_follow(&watch->folders, &watch->route, watch->arguments->root);
    watch->root = watch->route.strings[watch->route.count - 1];
    for_each_listed(Target, target, &watch->targets, link) {
        if (strcmp(watch->root, old_root) == 0)
            break;
        char *path = path_join(watch->root, path_within(target->path, old_root));
        mark_changed(watch, target);
        free(target->path);
        target->path = path;
    }
    string_list_free(&old_route);
    free(watch->output_root);
    watch->output_root = watch->arguments->output ? path_canonical(watch->arguments->output) : NULL;
}

/* Only what differs is built again. Otherwise a log that keeps overflowing the queue would let no build finish. */
static void on_lost_track(void *context)
{
    Watch *watch = context;
    find_root(watch);
    for_each_listed(Target, target, &watch->targets, link) {
        if (!folder_watch_resume(&watch->folders, &target->sources))
            mark_changed(watch, target);
    }
    visit_tree(watch->root, &(TreeVisitor){watch, enter_folder, .visit_file = visit_new_file});
}

static void on_changed(void *context, const char *path)
{
    Watch *watch = context;
    for_each_listed(Target, target, &watch->targets, link) {
        if (sources_depend_on(&target->sources, path))
            mark_changed(watch, target);
    }
    if (route_passes(&watch->route, path)) {
        find_root(watch);
        scan(watch, watch->root);
    } else if (path_is_real_folder(path)) {
        scan(watch, path);
    } else if (is_in_tree(watch, path)) {
        visit_file(watch, path);
    }
}

static void on_built(void *context, const BuildResult *built)
{
    Target *target = context;
    Watch *watch = target->watch;
    end_build(target);
    if (deliver(watch->arguments, name_of(target), &target->sources, built))
        wake_in(watch, 0);
    else
        stop(watch, STATUS_USAGE_OR_IO);
}

/* Editors empty a file or move it away before they write it, and a compiler writes a module in pieces. */
static bool looks_whole(const SourceFile *file)
{
    static const char function_end[] = {56, 0, 1, 0};
    Span text = buffer_span(&file->text);
    if (!path_ends_with(file->path, ".spv"))
        return text.size > 0;
    return text.size >= sizeof function_end &&
           memcmp(text.data + text.size - sizeof function_end, function_end, sizeof function_end) == 0;
}

static void begin_build(Watch *watch, Target *target)
{
    const BuildSettings *settings = &watch->arguments->build;
    folder_watch_collect(&watch->folders, &target->sources, target->path, &settings->compiler.include_folders, NULL);
    const SourceFile *file = &target->sources.files[0];
    if (!looks_whole(file) && !target->has_had_grace) {
        target->has_had_grace = true;
        target->due = uv_now(&watch->loop) + GRACE_MS;
        sources_drop_text(&target->sources);
    } else if (!file->exists || !is_wanted(watch, target->path)) {
        print_line("dropped %s: it %s", name_of(target),
                   file->exists              ? "is no longer a shader of its own"
                   : path_exists(file->path) ? "cannot be read"
                                             : "is gone");
        publisher_forget(&watch->builder.publisher, name_of(target));
        remove_target(target);
    } else {
        target->change = 0;
        watch->running++;
        target->build = build_start(
            &watch->builder, &(BuildRequest){&target->sources, settings->options, name_of(target), on_built, target});
    }
}

/* The latest change goes first, so that a save does not wait for the first build of a whole tree. */
static void on_timer(uv_timer_t *timer)
{
    Watch *watch = timer->data;
    while (watch->running < watch->arguments->parallelism) {
        uint64_t now = uv_now(&watch->loop);
        Target *latest = NULL;
        for_each_listed(Target, target, &watch->targets, link) {
            if (target->change && target->due > now)
                wake_in(watch, target->due - now);
            else if (target->change > (latest ? latest->change : 0))
                latest = target;
        }
        if (!latest)
            return;
        begin_build(watch, latest);
    }
}

static void on_interrupted(void *context)
{
    stop(context, STATUS_DONE);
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
        stop(watch, STATUS_USAGE_OR_IO);
    }
}

static void announce(const Watch *watch)
{
    const WatchArguments *arguments = watch->arguments;
    size_t count = watch->targets.length;
    print_line("watching %s: %zu shader%s%s", arguments->folder, count, count == 1 ? "" : "s",
               count == 0 ? " so far; --shaders says which files count" : "");
    if (!arguments->output && !arguments->build.endpoint.text)
        print_line("only checking them: -o DIR writes the modules, and --connect publishes them");
}

static int run(const CommandLine *line)
{
    const WatchArguments *arguments = line->arguments;
    Watch watch = {.arguments = arguments, .status = STATUS_USAGE_OR_IO};
    watch.folders = (FolderWatch){&watch.loop, &watch, .changed = on_changed, .lost_track = on_lost_track,
                                  .failed = on_watch_failed};
    watch.builder = (Builder){&watch.loop, &arguments->build, &watch, on_daemon_changed, .interrupted = on_interrupted};
    if (!builder_begin(&watch.builder, "spvopt watch", arguments->parallelism))
        return STATUS_USAGE_OR_IO;
    uv_timer_init(&watch.loop, &watch.timer);
    watch.timer.data = &watch;
    find_root(&watch);
    scan(&watch, watch.root);
    announce(&watch);
    builder_run(&watch.builder);
    string_list_free(&watch.route);
    free(watch.output_root);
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

static bool watch_arguments_check(CommandLine *line, Problem *problem)
{
    WatchArguments *arguments = line->arguments;
    arguments->folder = line->operands[0];
    if (arguments->parallelism == 0)
        arguments->parallelism = uv_available_parallelism();
    if (line->operand_count > 1)
        return refuse(problem, "watch takes one folder, and has '%s' and '%s'", arguments->folder, line->operands[1]);
    if (!arguments->folder)
        return refuse(problem, "watch needs a folder: spvopt watch DIR -o OUT, or with --connect to publish");
    if (!path_is_folder(arguments->folder))
        return refuse(problem, "cannot watch %s: %s", arguments->folder,
                      path_exists(arguments->folder) ? "it is not a folder" : "there is no such folder");
    const char *output = arguments->output;
    if (output && (path_is_stdout(output) || (path_exists(output) && !path_is_folder(output))))
        return refuse(problem, "-o must name a folder, not '%s'", output);
    arguments->root = path_absolute(arguments->folder);
    return build_settings_finish(&arguments->build, problem);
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
    .usage = "[options] DIR",
    .description =
        "Builds the shaders and *.spv files under DIR, and each again when it or an include changes. The default is\n"
        "-O. With a daemon it publishes each under its path in DIR. It runs until it is interrupted.",
    .flags = watch_flags,
    .size = sizeof(WatchArguments),
    .takes_operands = true,
    .check = watch_arguments_check,
    .run = run,
    .release = watch_arguments_free,
};
