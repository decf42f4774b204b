#include "server/publish/layout.h"

#include "base/allocate.h"
#include "opt/reflection/changes.h"
#include "protocol/reflection_json.h"

#include <stdlib.h>

enum {
    LARGEST_COMPARED_BYTES = 256 << 10,
};

static void recount(PublishedLayout *layout, size_t cost)
{
    layout->counters->published_bytes += cost - layout->cost;
    layout->cost = cost;
}

static size_t cost_of(const PublishedLayout *layout)
{
    return sizeof *layout + layout->json.capacity + layout->changes.capacity;
}

PublishedLayout *published_layout_of(Span result, PublishedLayout *last, Counters *counters)
{
    /* Where a module could not be taken apart, any change to its code may be one to its layout. */
    Span hash = json_member(result, "layoutHash"), json = json_member(result, "reflection");
    hash = hash.data ? hash : json_member(result, "codeHash");
    Digest reflection = digest_of(json.data ? json : hash);
    if (last && digests_equal(&last->reflection, &reflection))
        return published_layout_retain(last);

    PublishedLayout *layout = allocate(sizeof *layout);
    *layout = (PublishedLayout){1, counters, digest_of(hash), .reflection = reflection};
    if (json.size <= LARGEST_COMPARED_BYTES)
        buffer_append(&layout->json, json);
    recount(layout, cost_of(layout));
    return layout;
}

PublishedLayout *published_layout_retain(PublishedLayout *layout)
{
    if (layout)
        layout->references++;
    return layout;
}

void published_layout_release(PublishedLayout *layout)
{
    if (!layout || --layout->references > 0)
        return;
    recount(layout, 0);
    buffer_free(&layout->json);
    buffer_free(&layout->changes);
    free(layout);
}

static const Reflection *read_kept(const PublishedLayout *layout, MemoryRegion *memory)
{
    return layout->json.size > 0 ? reflection_read(buffer_span(&layout->json), memory) : NULL;
}

Span published_layout_changes(const PublishedLayout *old, PublishedLayout *new)
{
    if (digests_equal(&old->reflection, &new->reflection))
        return (Span){0};
    if (!digests_equal(&old->reflection, &new->compared_with)) {
        MemoryRegion memory = {0};
        const Reflection *before = read_kept(old, &memory), *after = read_kept(new, &memory);
        buffer_free(&new->changes);
        if (before && after)
            reflection_describe_changes(&new->changes, before, after);
        else if (!digests_equal(&old->hash, &new->hash))
            buffer_append_text(&new->changes, "the layout may have changed");
        new->compared_with = old->reflection;
        recount(new, cost_of(new));
        region_free(&memory);
    }
    return buffer_span(&new->changes);
}
