/* Takes the shaders from a manifest, and follows its changes. */
#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/output/messages.h"
#include "clients/watch/targets.h"

#include <string.h>

/* With the same text, two shaders with the same source and first variant are the same. */
static Target *find_up_to_date(const LinkedList *targets, const ManifestShader *shader)
{
    for_each_listed(Target, target, targets, link) {
        if (strcmp(target->path, shader->path) == 0 && sweep_has_ended(&target->sweep) &&
            strcmp(target->shader->variants->name, shader->variants->name) == 0)
            return target;
    }
    return NULL;
}

static void replace_targets(Watch *watch, ManifestChange change)
{
    const Manifest *manifest = &watch->manifest.manifest;
    LinkedList old = {0};
    for_each_listed(Target, target, &watch->targets, link)
        linked_list_append(&old, &target->link, target);
    /* Backwards, since the latest change is built first. */
    for (size_t i = manifest->shader_count; i-- > 0;) {
        const ManifestShader *shader = &manifest->shaders[i];
        Target *kept = change == MANIFEST_HAS_OTHER_FILES ? find_up_to_date(&old, shader) : NULL;
        Target *target = kept ? kept : add_target(watch, shader->path);
        linked_list_prepend(&watch->targets, &target->link, target);
        target->shader = shader;
        if (!kept)
            mark_changed(target);
    }
    for_each_listed(Target, target, &old, link)
        remove_target(target);
}

static void update(Watch *watch)
{
    bool is_first = !watch->manifest.manifest.folder;
    ManifestUpdate update = live_manifest_update(&watch->manifest);
    if (update.problem)
        print_error("%s", update.problem);
    if (update.change == MANIFEST_UNCHANGED)
        return;
    replace_targets(watch, update.change);
    forget_dropped_variants(&watch->manifest, &update.old, &watch->builder.publisher);
    if (!is_first)
        print_line("%s now has %zu variants", watch->manifest.path, watch->manifest.manifest.variant_count);
    manifest_free(&update.old);
}

static void on_timer(uv_timer_t *timer)
{
    update(timer->data);
}

static void begin(Watch *watch)
{
    const WatchArguments *arguments = watch->arguments;
    watch->manifest = (LiveManifest){copy_string(arguments->manifest), arguments->output, &arguments->build,
                                     .folders = &watch->folders};
    uv_timer_init(&watch->loop, &watch->manifest_timer);
    watch->manifest_timer.data = watch;
    update(watch);
}

/* After a pause, since an editor moves a file away while it saves it. */
static void update_soon(Watch *watch)
{
    if (!uv_is_active((uv_handle_t *)&watch->manifest_timer))
        uv_timer_start(&watch->manifest_timer, on_timer, GRACE_MS, 0);
}

static void on_changed(Watch *watch, const char *path)
{
    if (live_manifest_depends_on(&watch->manifest, path))
        update_soon(watch);
}

/* The manifest decides what becomes of a source that has gone. One that cannot be read is the compiler's to explain. */
static bool confirm(Target *target)
{
    if (path_exists(target->path))
        return true;
    sweep_reset(&target->sweep);
    update_soon(target->watch);
    return false;
}

static void close_manifest(Watch *watch)
{
    uv_close((uv_handle_t *)&watch->manifest_timer, NULL);
    live_manifest_free(&watch->manifest);
}

const ShaderFinder manifest_finder = {begin, on_changed, update_soon, confirm, close_manifest};
