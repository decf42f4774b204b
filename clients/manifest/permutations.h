/* From axes, explicit lists and exclusions to the combinations of values that are built. */
#ifndef CLIENTS_MANIFEST_PERMUTATIONS_H
#define CLIENTS_MANIFEST_PERMUTATIONS_H

#include "clients/manifest/reader.h"

typedef struct Combination {
    const char *name; /* that the explicit list gives it, or NULL */
    const Assignment **values;
} Combination;

/* What one element of "shaders" says. All its sources and entry points share it. */
typedef struct Permutations {
    Assignment *defines;
    size_t define_count;
    Axis *axes;
    size_t axis_count;
    Combination *combinations;
    size_t count;
} Permutations;

/* `top` is the whole manifest, whose macros, axes and exclusions apply too. Each combination will be built `copies`
 * times, and `total` counts the manifest's variants so far, before exclusions. */
bool read_permutations(ManifestReader *reader, const ManifestLevel *top, const ManifestLevel *shader, size_t copies,
                       size_t *total, Permutations *permutations);

#endif
