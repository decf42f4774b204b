/* The interface of a published module. A subscriber keeps the last one that it was sent, to be told what changed. */
#ifndef SERVER_PUBLISH_LAYOUT_H
#define SERVER_PUBLISH_LAYOUT_H

#include "base/digest.h"
#include "server/telemetry/counters.h"

/* It counts as published bytes for as long as anything holds it. */
typedef struct PublishedLayout {
    size_t references;
    Counters *counters;
    Digest hash;          /* of its layoutHash */
    Digest reflection;    /* of all that it says */
    Buffer json;          /* the reflection; empty if there is none, or if it is too large to compare on the loop */
    Digest compared_with; /* the `reflection` that `changes` is against, so that subscribers share the work */
    Buffer changes;
    size_t cost;
} PublishedLayout;

/* For a checked result of `optimize`. Gives a new reference to `last`, which may be NULL, if that says the same. */
PublishedLayout *published_layout_of(Span result, PublishedLayout *last, Counters *counters);

/* Both take NULL too. */
PublishedLayout *published_layout_retain(PublishedLayout *layout);
void published_layout_release(PublishedLayout *layout);

/* In words, which last until the next call. They are empty if there is nothing to say. */
Span published_layout_changes(const PublishedLayout *old, PublishedLayout *new);

#endif
