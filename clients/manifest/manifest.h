/* A project's shaders and their variants, as docs/reference/manifest.md describes them. `build`, `watch` and `lsp` all
 * read it here. It comes with a stranger's checkout, so nothing in it may choose a program or a file to write. */
#ifndef CLIENTS_MANIFEST_MANIFEST_H
#define CLIENTS_MANIFEST_MANIFEST_H

#include "base/problem.h"
#include "base/region.h"
#include "base/string_list.h"
#include "clients/compile/build_settings.h"
#include "clients/compile/compile_options.h"
#include "opt/context/options.h"

#define USUAL_MANIFEST_NAME "shaders.json"

enum {
    MOST_VARIANTS = 200000, /* of one manifest, before exclusions */
};

/* The value of a macro or a spec constant. */
typedef struct Assignment {
    const char *name;
    const char *value; /* NULL leaves the macro undefined, or the constant open */
    Span json;         /* as the manifest has it */
    bool is_spec_constant;
} Assignment;

/* Something in which a shader's variants differ. A name that an explicit list sets is an axis too. */
typedef struct Axis {
    const char *name;
    bool is_spec_constant;
    bool is_listed; /* it takes its values from the explicit list, and is no factor of the product */
    Assignment *values;
    size_t value_count;
} Axis;

typedef struct Variant Variant;

/* One entry point of one source. */
typedef struct ManifestShader {
    const char *source; /* relative to the manifest, unless that gave an absolute path */
    const char *path;   /* absolute */
    const char *name;
    CompileOptions compile; /* without macros; see variant.h */
    Options options;
    const Assignment *defines; /* those that all its variants share */
    size_t define_count;
    const Axis *axes; /* sorted by name */
    size_t axis_count;
    const Variant *variants;
    size_t variant_count;
} ManifestShader;

struct Variant {
    const ManifestShader *shader;
    const char *name;                /* what it is published as. With ".spv" it is a relative path on any system */
    const Assignment *const *values; /* one for each of the shader's axes */
};

/* Variants that differ only in spec constants are neighbours. */
typedef struct Manifest {
    const char *folder; /* canonical */
    const ManifestShader *shaders;
    size_t shader_count;
    const Variant *variants;
    size_t variant_count;
    StringList searched_folders; /* absolute: where a new file might match a pattern */
    Span text;
    StringList strings;
    MemoryRegion memory;
} Manifest;

typedef struct ManifestRequest {
    const char *path;
    const char *output_folder; /* which no pattern looks into, or NULL */
    const OptionOverrides *overrides;
    bool skips_missing_sources; /* rather than refusing, for a command that must outlast a deletion */
} ManifestRequest;

/* A problem starts with the path and the line. Call manifest_free() either way. */
bool manifest_load(Manifest *manifest, const ManifestRequest *request, Problem *problem);
void manifest_free(Manifest *manifest);

#endif
