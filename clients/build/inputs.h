/* All that a shader's variants are made from, and the cache keys that follow from it.
 *
 *   compile key   compiler, its options, the sources' text, macros   ->  text key
 *   text key      the same, with the preprocessed text for the macros ->  the compiler's module
 *   result key    text key, the optimizer's build and options         ->  the outputs
 *
 * Paths enter keys relative to the manifest, so that checkouts in different places share results. */
#ifndef CLIENTS_BUILD_INPUTS_H
#define CLIENTS_BUILD_INPUTS_H

#include "base/digest.h"
#include "clients/compile/sources.h"
#include "clients/manifest/variant.h"

/* Shaders with the same source and include folders share one. */
typedef struct SourceSet {
    Sources sources;
    Digest digest; /* of the files' paths and text */
    Audience audience;
    size_t user_count;
} SourceSet;

/* Each gives the caller a share, which source_set_release() gives back. `has_own_folders` says that the compiler may
 * look for includes where we do not. */
SourceSet *source_set_collect(const Manifest *manifest, const Compiler *compiler, const ManifestShader *shader,
                              bool has_own_folders);
SourceSet *source_set_share(SourceSet *set);
void source_set_release(SourceSet *set);

bool shaders_share_sources(const ManifestShader *a, const ManifestShader *b);

/* Whether the files still are as they were read, so that the compiler has seen the same. */
bool source_set_is_current(const SourceSet *set);

typedef struct ShaderKeys {
    Digest compiling;  /* of all that the compiler gets, but the variant's macros */
    Digest optimizing; /* of all that the optimizer gets, but the module and the variant's spec constants */
} ShaderKeys;

ShaderKeys shader_keys(const Manifest *manifest, const Compiler *compiler, const char *compiler_identity,
                       const ManifestShader *shader, const SourceSet *set);

Digest compile_key(const ShaderKeys *keys, const Variant *variant);

/* Stands in for the preprocessed text where a compiler gives none: those of the variant's macros that can matter. */
void append_used_macros(Buffer *out, const Compiler *compiler, const SourceSet *set, const Variant *variant);

/* Also covers the files that the text names and `set` lacks, and adds their paths to `unlisted`. */
Digest text_key(const Manifest *manifest, const ShaderKeys *keys, const SourceSet *set, Span text,
                StringList *unlisted);

/* `module_key` is a text key or, for the key in the index, a compile key. */
Digest result_key(const ShaderKeys *keys, const Digest *module_key, const Variant *variant);

#endif
