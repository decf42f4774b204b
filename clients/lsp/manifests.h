/* The manifests that list the workspace's shaders. */
#ifndef CLIENTS_LSP_MANIFESTS_H
#define CLIENTS_LSP_MANIFESTS_H

#include "clients/lsp/documents.h"
#include "clients/reload/live_manifest.h"

/* Set the first five, and zero the rest. */
typedef struct Manifests {
    const BuildSettings *settings;
    FolderWatch *folders;
    const char *chosen; /* the only one to read, or NULL to look for them */
    void *context;

    /* Comes for each reading. Afterwards nothing may point into `update->old`. */
    void (*updated)(void *context, const LiveManifest *live, const ManifestUpdate *update);

    LinkedList open;
    uv_timer_t timer;
} Manifests;

void manifests_begin(Manifests *manifests);
void manifests_close(Manifests *manifests);

/* Reads the nearest manifest at or above the document's folder, within its root. */
void manifests_discover(Manifests *manifests, const Documents *documents, const Document *document);

/* For a change on disk. NULL stands for any. */
void manifests_notice(Manifests *manifests, const char *changed);

/* The entry points and listings of one source. All zeroes is none. */
typedef struct ListedShaders {
    const ManifestShader **shaders; /* the caller frees the array */
    size_t count;
} ListedShaders;

/* Those of the first manifest that lists the source. `entry` is as path_entry() gives it. */
ListedShaders listed_shaders(const Manifests *manifests, const char *entry);

/* Adds the paths of listed sources that include the file, until `found` has `most`. */
void find_listed_includers(const Manifests *manifests, const Document *included, size_t most, StringList *found);

#endif
