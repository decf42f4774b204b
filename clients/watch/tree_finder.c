/* Finds the shaders in a tree of folders, by their names. */
#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "clients/output/messages.h"
#include "clients/symbols/twins.h"
#include "clients/watch/targets.h"

#include <stdlib.h>
#include <string.h>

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

static void add_lone_target(Watch *watch, const char *path)
{
    Target *target = add_target(watch, path);
    target->lone_name = copy_string(path_within(path, watch->root));
    lone_shader_init(&target->lone, target->lone_name, &watch->arguments->build.options);
    target->shader = &target->lone.shader;
    mark_changed(target);
}

static void visit_file(void *context, const char *path)
{
    Watch *watch = context;
    if (!is_shader_file(watch, path))
        return;
    Target *target = linked_list_find(&watch->targets, offsetof(Target, path), path);
    if (target)
        mark_changed(target);
    else
        add_lone_target(watch, path);
}

static void visit_new_file(void *context, const char *path)
{
    Watch *watch = context;
    if (is_shader_file(watch, path) && !linked_list_find(&watch->targets, offsetof(Target, path), path))
        add_lone_target(watch, path);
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
        mark_changed(target);
        free(target->path);
        target->path = path;
    }
    string_list_free(&old_route);
    free(watch->output_root);
    watch->output_root = watch->arguments->output ? path_canonical(watch->arguments->output) : NULL;
}

static void begin(Watch *watch)
{
    find_root(watch);
    scan(watch, watch->root);
}

static void on_lost_track(Watch *watch)
{
    find_root(watch);
    visit_tree(watch->root, &(TreeVisitor){watch, enter_folder, .visit_file = visit_new_file});
}

static void on_changed(Watch *watch, const char *path)
{
    if (route_passes(&watch->route, path))
        begin(watch);
    else if (path_is_real_folder(path))
        scan(watch, path);
    else if (is_in_tree(watch, path))
        visit_file(watch, path);
}

static bool confirm(Target *target)
{
    const SourceFile *file = &target->sources.files[0];
    /* Where case does not matter, a file that was renamed to another case still answers to its old name. */
    bool was_renamed = paths_equal(file->canonical, file->path) && strcmp(file->canonical, file->path) != 0;
    if (file->exists && !was_renamed && is_wanted(target->watch, target->path))
        return true;
    print_line("dropped %s: it %s", target->lone_name,
               was_renamed               ? "was renamed"
               : file->exists            ? "is no longer a shader of its own"
               : path_exists(file->path) ? "cannot be read"
                                         : "is gone");
    publisher_forget(&target->watch->builder.publisher, target->lone_name);
    remove_target(target);
    return false;
}

static void close_tree(Watch *watch)
{
    string_list_free(&watch->route);
    free(watch->output_root);
}

const ShaderFinder tree_finder = {begin, on_changed, on_lost_track, confirm, close_tree};
