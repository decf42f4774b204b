/* What the compiler and the optimizer are told for one variant. */
#ifndef CLIENTS_MANIFEST_VARIANT_H
#define CLIENTS_MANIFEST_VARIANT_H

#include "clients/compile/compiler.h"
#include "clients/manifest/manifest.h"

/* The caller frees its `defines`. */
CompileOptions variant_compile_options(const Variant *variant);

/* For `spec_constants` in the shader's options. It may be NULL, and the caller frees it. */
char *variant_spec_constants(const Variant *variant);

/* Whether one run of the compiler serves both. */
bool variants_compile_alike(const Variant *a, const Variant *b);

/* The folders with which to collect its sources. The caller frees the list. */
StringList shader_include_folders(const Compiler *compiler, const ManifestShader *shader);

/* The members "name", "source", "entry", "defines" and "specConstants". */
void json_write_variant_members(Buffer *out, const Variant *variant);

#endif
