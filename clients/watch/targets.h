/* The shaders that `spvopt watch` keeps built, and the order in which it builds them.
 *
 * There is next to no waiting for a burst of changes to end. A build starts at once, and the next change cancels it. */
#ifndef CLIENTS_WATCH_TARGETS_H
#define CLIENTS_WATCH_TARGETS_H

#include "clients/output/exit_status.h"
#include "clients/reload/live_manifest.h"
#include "clients/watch/delivery.h"

enum {
    SETTLE_MS = 2,  /* the several events of one save */
    GRACE_MS = 100, /* for a file that looks as if it were caught in the middle of a save */
};

typedef struct Watch Watch;

typedef struct Target {
    Watch *watch;
    ListNode link;
    char *path;
    const ManifestShader *shader; /* of the manifest, or of `lone` */
    LoneShader lone;
    char *lone_name;
    Sources sources; /* with their text only while it is being built */
    Sweep sweep;
    bool has_begun;  /* its sources were collected after the last change */
    uint64_t change; /* the serial of that change */
    uint64_t due;    /* by the loop's clock */
    uint64_t began_ns;
    bool has_had_grace; /* since that change */
} Target;

/* How the shaders are found: in a tree of folders, or in a manifest. */
typedef struct ShaderFinder {
    void (*begin)(Watch *watch);
    void (*changed)(Watch *watch, const char *path);
    void (*lost_track)(Watch *watch);

    /* Whether a target that is about to be built still is a shader. If not, this may remove it. */
    bool (*confirm)(Target *target);
    void (*close)(Watch *watch);
} ShaderFinder;

extern const ShaderFinder tree_finder;
extern const ShaderFinder manifest_finder;

struct Watch {
    const WatchArguments *arguments;
    const ShaderFinder *finder;
    uv_loop_t loop;
    uv_timer_t timer;
    FolderWatch folders;
    Builder builder;
    Subscriptions subscriptions;
    LinkedList targets;
    uint64_t change_count;
    ExitStatus status;

    /* Of a tree. */
    StringList route;  /* to the folder */
    const char *root;  /* the route's end */
    char *output_root; /* canonical too, or NULL */

    /* Of a manifest. */
    LiveManifest manifest;
    uv_timer_t manifest_timer;
};

/* The caller sets its shader. */
Target *add_target(Watch *watch, const char *path);
void remove_target(Target *target);

void mark_changed(Target *target);

/* Starts what is due. */
void wake_in(Watch *watch, uint64_t milliseconds);

void stop_watching(Watch *watch, ExitStatus status);

#endif
