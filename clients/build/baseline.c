#include "clients/build/baseline.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/output/messages.h"
#include "opt/reflection/changes.h"
#include "protocol/reflection_json.h"

#include <stdlib.h>
#include <string.h>

typedef struct Change {
    const VariantRecord *before;
    const VariantRecord *after;
} Change;

bool baseline_read(const char *path, BuildIndex *baseline, Problem *problem)
{
    Buffer text = {0};
    int status = read_file(path, &text);
    IndexReading reading = status == 0 ? index_read(buffer_span(&text), baseline) : INDEX_READ;
    buffer_free(&text);
    if (status < 0)
        return refuse(problem, "cannot read the baseline %s: %s", path, uv_strerror(status));
    return reading == INDEX_READ || refuse(problem, "the baseline %s %s", path,
                                           reading == INDEX_NEWER     ? "is from a later version of spvopt"
                                           : reading == INDEX_DAMAGED ? "is damaged"
                                                                      : "is not the index.json of a build");
}

static double growth_of(Change change)
{
    double before = change.before->instructions > 0 ? change.before->instructions : 1;
    return ((double)change.after->instructions - change.before->instructions) * 100 / before;
}

static int compare_worst_first(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    if (growth_of(*a) != growth_of(*b))
        return growth_of(*a) > growth_of(*b) ? -1 : 1;
    return (a->after > b->after) - (a->after < b->after);
}

/* NULL if the file is not at hand, as when only the index was kept. */
static const Reflection *read_layout(const char *folder, const char *name, MemoryRegion *memory)
{
    char *path = name ? path_join(folder, name) : NULL;
    Buffer text = {0};
    JsonFault fault;
    bool is_read =
        path && !path_is_special(path) && read_file(path, &text) == 0 && json_check(buffer_span(&text), &fault);
    const Reflection *reflection = is_read ? reflection_read(span_trim(buffer_span(&text)), memory) : NULL;
    buffer_free(&text);
    free(path);
    return reflection;
}

static bool texts_differ(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) != 0 : a != b;
}

/* Says whether there was one. Only names show that two things of one type have traded places, and a module that
 * spvopt cannot read may have changed in any way. */
static bool print_layout_change(const char *baseline_folder, const char *folder, Change change)
{
    const VariantRecord *old = change.before;
    const VariantRecord *new = change.after;
    bool has_changed = texts_differ(old->layout_hash, new->layout_hash) ||
                       (!new->layout_hash &&texts_differ(old->code_hash, new->code_hash));
    if (!has_changed && !texts_differ(old->layout, new->layout))
        return false;
    MemoryRegion memory = {0};
    const Reflection *before = read_layout(baseline_folder, old->layout, &memory);
    const Reflection *after = read_layout(folder, new->layout, &memory);
    Buffer words = {0};
    if (before && after)
        has_changed |= reflection_describe_changes(&words, before, after);
    if (has_changed)
        print_line("layout changed: %s%s%.*s", new->name, words.size > 0 ? ": " : "", (int)words.size,
                   words.size > 0 ? words.data : "");
    buffer_free(&words);
    region_free(&memory);
    return has_changed;
}

static size_t print_layout_changes(const char *baseline_path, const char *folder, const Change *changes, size_t count)
{
    char *absolute = path_absolute(baseline_path);
    char *baseline_folder = path_folder(absolute);
    size_t changed = 0;
    for (size_t i = 0; i < count; i++)
        changed += print_layout_change(baseline_folder, folder, changes[i]);
    free(baseline_folder);
    free(absolute);
    return changed;
}

bool baseline_compare(const BaselineSettings *settings, const BuildIndex *baseline, const char *folder,
                      const VariantRecord *records, size_t count)
{
    Change *changes = allocate((count + 1) * sizeof *changes);
    size_t compared = 0;
    size_t added = 0;
    for (const VariantRecord *after = records; after < records + count; after++) {
        const VariantRecord *before = index_record(baseline, after->name);
        added += !before;
        if (before && before->module && after->is_ok)
            changes[compared++] = (Change){before, after};
    }
    size_t moved = print_layout_changes(settings->path, folder, changes, compared);

    qsort(changes, compared, sizeof *changes, compare_worst_first);
    size_t grown = 0;
    size_t shrunk = 0;
    size_t over = 0;
    for (const Change *change = changes; change < changes + compared; change++) {
        double growth = growth_of(*change);
        if (growth > 0)
            print_line("grew %.1f%%: %s: %u to %u instructions, %u to %u bytes", growth, change->after->name,
                       change->before->instructions, change->after->instructions, change->before->bytes,
                       change->after->bytes);
        grown += growth > 0;
        shrunk += growth < 0;
        over += settings->limits_growth && growth > settings->most_growth;
    }
    free(changes);

    print_line("against %s: %zu compared, %zu grew, %zu shrank, %zu changed layout, %zu new", settings->path, compared,
               grown, shrunk, moved, added);
    if (over > 0)
        print_error("%zu variant%s grew by more than --max-growth=%g%%", over, over == 1 ? "" : "s",
                    settings->most_growth);
    if (moved > 0 && settings->freezes_layouts)
        print_error("%zu layout%s changed, which --frozen-layouts forbids", moved, moved == 1 ? "" : "s");
    return over == 0 && (moved == 0 || !settings->freezes_layouts);
}
