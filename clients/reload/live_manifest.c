#include "clients/reload/live_manifest.h"

#include "base/allocate.h"
#include "base/io/paths.h"

#include <stdlib.h>
#include <string.h>

static ManifestChange compare(const Manifest *old, const Manifest *fresh)
{
    if (!old->folder || !spans_equal(old->text, fresh->text) || strcmp(old->folder, fresh->folder) != 0)
        return MANIFEST_HAS_OTHER_TEXT;
    bool has_same_files = old->shader_count == fresh->shader_count;
    for (size_t i = 0; has_same_files && i < old->shader_count; i++)
        has_same_files = strcmp(old->shaders[i].path, fresh->shaders[i].path) == 0;
    return has_same_files ? MANIFEST_UNCHANGED : MANIFEST_HAS_OTHER_FILES;
}

/* Returns whether one of them was not watched before. */
static bool watch_searched_folders(LiveManifest *live, const Manifest *manifest)
{
    bool has_new = false;
    string_list_free(&live->searched);
    for (size_t i = 0; i < manifest->searched_folders.count; i++) {
        const char *folder = string_list_add(&live->searched, path_canonical(manifest->searched_folders.strings[i]));
        has_new |= folder_watch_add(live->folders, folder);
    }
    return has_new;
}

/* `problem` gets an empty text if there is none. */
static bool load(const LiveManifest *live, Manifest *manifest, Problem *problem)
{
    ManifestRequest request = {
        .path = live->path, .output_folder = live->output_folder, .overrides = &live->settings->overrides};
    problem->text[0] = '\0';
    if (manifest_load(manifest, &request, problem))
        return true;
    manifest_free(manifest);
    request.skips_missing_sources = true;
    Problem other;
    return manifest_load(manifest, &request, &other);
}

ManifestUpdate live_manifest_update(LiveManifest *live)
{
    char *absolute = path_absolute(live->path);
    folder_watch_follow(live->folders, &live->route, absolute);
    free(absolute);
    char *folder = path_folder(live->route.strings[live->route.count - 1]);
    folder_watch_add(live->folders, folder);
    free(folder);
    Manifest fresh;
    Problem problem;
    bool is_usable = load(live, &fresh, &problem);
    /* A file may have appeared between the search of a folder and the start of its watch. */
    while (is_usable && watch_searched_folders(live, &fresh)) {
        manifest_free(&fresh);
        is_usable = load(live, &fresh, &problem);
    }

    ManifestUpdate update = {.change = is_usable ? compare(&live->manifest, &fresh) : MANIFEST_UNCHANGED};
    bool is_news = problem.text[0] && (!live->problem || strcmp(live->problem, problem.text) != 0);
    free(live->problem);
    live->problem = problem.text[0] ? copy_string(problem.text) : NULL;
    update.problem = is_news ? live->problem : NULL;
    if (update.change == MANIFEST_UNCHANGED) {
        manifest_free(&fresh);
    } else {
        update.old = live->manifest;
        live->manifest = fresh;
    }
    return update;
}

bool live_manifest_depends_on(const LiveManifest *live, const char *changed)
{
    if (route_passes(&live->route, changed))
        return true;
    if (path_last_part(changed)[0] == '.')
        return false;
    for (size_t i = 0; i < live->searched.count; i++) {
        const char *name = path_within(changed, live->searched.strings[i]);
        if ((name && !strchr(name, '/')) || path_within(live->searched.strings[i], changed))
            return true;
    }
    return false;
}

void forget_dropped_variants(const LiveManifest *live, const Manifest *old, Publisher *publisher)
{
    StringList names = {0};
    for (size_t i = 0; i < live->manifest.variant_count; i++)
        string_list_add(&names, copy_string(live->manifest.variants[i].name));
    string_list_sort(&names);
    for (size_t i = 0; i < old->variant_count; i++) {
        if (!sorted_list_has(&names, old->variants[i].name))
            publisher_forget(publisher, old->variants[i].name);
    }
    string_list_free(&names);
}

void live_manifest_free(LiveManifest *live)
{
    manifest_free(&live->manifest);
    string_list_free(&live->route);
    string_list_free(&live->searched);
    free(live->problem);
    free(live->path);
}
