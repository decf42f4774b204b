/* The names of shaders and variants. Engines compose them too, so docs/reference/manifest.md fixes the rule. The caller
 * frees each. */
#ifndef CLIENTS_MANIFEST_NAMES_H
#define CLIENTS_MANIFEST_NAMES_H

#include "clients/manifest/permutations.h"

/* A relative path that stays inside the output folder, and that every system can store. */
char *shader_name(const char *path);

/* `entry` is NULL unless the shader has "entries". */
char *variant_name(const ManifestShader *shader, const char *entry, const Combination *combination);

#endif
