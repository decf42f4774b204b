/* A manifest that is read again when it, or a folder that its patterns search, changes. */
#ifndef CLIENTS_RELOAD_LIVE_MANIFEST_H
#define CLIENTS_RELOAD_LIVE_MANIFEST_H

#include "clients/compile/build_settings.h"
#include "clients/compile/folder_watch.h"
#include "clients/compile/publisher.h"
#include "clients/manifest/manifest.h"

/* Set the first four, and zero the rest. */
typedef struct LiveManifest {
    char *path; /* as messages should name it. It is freed with the rest */
    const char *output_folder;
    const BuildSettings *settings;
    FolderWatch *folders;

    Manifest manifest; /* the last good one, or empty */
    StringList route;
    StringList searched; /* canonical */
    char *problem;       /* of the last reading, or NULL */
} LiveManifest;

typedef enum ManifestChange {
    MANIFEST_UNCHANGED,
    MANIFEST_HAS_OTHER_FILES,
    MANIFEST_HAS_OTHER_TEXT,
} ManifestChange;

typedef struct ManifestUpdate {
    ManifestChange change;
    Manifest old;        /* if it changed. The caller frees it, once nothing points into it */
    const char *problem; /* if there is one that is news */
} ManifestUpdate;

/* A manifest that is wrong leaves the last good one in force. One that only lacks a file is used without it. */
ManifestUpdate live_manifest_update(LiveManifest *live);

/* Whether a change to this file or folder may call for an update. */
bool live_manifest_depends_on(const LiveManifest *live, const char *changed);

/* Tells subscribers of the variants that `old` had, and the manifest no longer has. */
void forget_dropped_variants(const LiveManifest *live, const Manifest *old, Publisher *publisher);

void live_manifest_free(LiveManifest *live);

#endif
