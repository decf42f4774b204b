#include "clients/lsp/manifests.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/manifest/variant.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAUSE_MS = 100, /* an editor moves a file away while it saves it */
};

typedef struct OpenManifest {
    ListNode link;
    LiveManifest live;
    StringList entries; /* for each shader, the path by which its document would be known */
    bool is_stale;
} OpenManifest;

static void update(Manifests *manifests, OpenManifest *open)
{
    open->is_stale = false;
    ManifestUpdate update = live_manifest_update(&open->live);
    const Manifest *manifest = &open->live.manifest;
    if (update.change != MANIFEST_UNCHANGED) {
        string_list_free(&open->entries);
        for (size_t i = 0; i < manifest->shader_count; i++)
            string_list_add(&open->entries, path_entry(manifest->shaders[i].path));
    }
    manifests->updated(manifests->context, &open->live, &update);
    manifest_free(&update.old);
}

/* Takes over `path`. A reading that is due is not put off, since the document may be the new file that caused it. */
static void open_manifest(Manifests *manifests, char *path)
{
    OpenManifest *open = linked_list_find(&manifests->open, offsetof(OpenManifest, live.path), path);
    if (open) {
        free(path);
    } else {
        open = allocate(sizeof *open);
        open->live = (LiveManifest){path, .settings = manifests->settings, .folders = manifests->folders};
        open->is_stale = true;
        linked_list_append(&manifests->open, &open->link, open);
    }
    if (open->is_stale)
        update(manifests, open);
}

void manifests_discover(Manifests *manifests, const Documents *documents, const Document *document)
{
    if (manifests->chosen) {
        open_manifest(manifests, path_absolute(manifests->chosen));
        return;
    }
    const char *root = root_of(documents, document->entry);
    char *folder = path_folder(document->entry);
    char *path = path_join(folder, USUAL_MANIFEST_NAME);
    while (!path_exists(path) && root && *path_within(folder, root)) {
        char *above = path_folder(folder);
        free(folder);
        free(path);
        folder = above;
        path = path_join(folder, USUAL_MANIFEST_NAME);
    }
    if (path_exists(path))
        open_manifest(manifests, copy_string(path));
    free(path);
    free(folder);
}

static void on_timer(uv_timer_t *timer)
{
    Manifests *manifests = timer->data;
    for_each_listed(OpenManifest, open, &manifests->open, link) {
        if (open->is_stale)
            update(manifests, open);
    }
}

void manifests_notice(Manifests *manifests, const char *changed)
{
    for_each_listed(OpenManifest, open, &manifests->open, link) {
        open->is_stale |= !changed || live_manifest_depends_on(&open->live, changed);
        if (open->is_stale && !uv_is_active((uv_handle_t *)&manifests->timer))
            uv_timer_start(&manifests->timer, on_timer, PAUSE_MS, 0);
    }
}

ListedShaders listed_shaders(const Manifests *manifests, const char *entry)
{
    ListedShaders listed = {0};
    for_each_listed(const OpenManifest, open, &manifests->open, link) {
        for (size_t i = 0; i < open->entries.count; i++) {
            if (!paths_equal(open->entries.strings[i], entry))
                continue;
            listed.shaders = reallocate(listed.shaders, (listed.count + 1) * sizeof(ManifestShader *));
            listed.shaders[listed.count++] = &open->live.manifest.shaders[i];
        }
        if (listed.count > 0)
            break;
    }
    return listed;
}

void find_listed_includers(const Manifests *manifests, const Document *included, size_t most, StringList *found)
{
    for_each_listed(const OpenManifest, open, &manifests->open, link) {
        for (size_t i = 0; i < open->entries.count && found->count < most; i++) {
            const char *entry = open->entries.strings[i];
            if (string_list_find(&open->entries, entry) < i)
                continue;
            Sources sources = {0};
            StringList folders =
                shader_include_folders(&manifests->settings->compiler, &open->live.manifest.shaders[i]);
            sources_collect(&sources, entry, &folders, NULL);
            if (sources_find(&sources, included->canonical))
                string_list_add(found, copy_string(entry));
            string_list_free(&folders);
            sources_free(&sources);
        }
    }
}

void manifests_begin(Manifests *manifests)
{
    uv_timer_init(manifests->folders->loop, &manifests->timer);
    manifests->timer.data = manifests;
}

void manifests_close(Manifests *manifests)
{
    for_each_listed(OpenManifest, open, &manifests->open, link) {
        linked_list_remove(&open->link);
        live_manifest_free(&open->live);
        string_list_free(&open->entries);
        free(open);
    }
    uv_close((uv_handle_t *)&manifests->timer, NULL);
}
