/* The variants of a source, and how the user chooses the one whose counts are shown. That takes only code actions and a
 * code lens, so it works in any editor. */
#ifndef CLIENTS_LSP_VARIANT_CHOICE_H
#define CLIENTS_LSP_VARIANT_CHOICE_H

#include "clients/lsp/manifests.h"
#include "clients/reload/sweep.h"

/* Its arguments are a shader's path and a variant's name. */
#define SELECT_VARIANT_COMMAND "spvopt.selectVariant"

/* All zeroes is empty. It points into a manifest. */
typedef struct VariantChoice {
    const char *path;
    ListedShaders listed;
    const Variant *chosen;
    size_t count;
} VariantChoice;

/* Chooses the variant of that name, or else the first. A source that no manifest lists has only `lone`. */
VariantChoice choose_variant(const Manifests *manifests, const char *path, const char *name, const LoneShader *lone);
void variant_choice_free(VariantChoice *choice);

/* Adds the chosen one, and then the others. */
void add_variants(Sweep *sweep, const VariantChoice *choice);

/* Those of all its listings. The caller frees the list. */
StringList variant_include_folders(const Compiler *compiler, const VariantChoice *choice);

/* The faults that the sweep has found so far. One that not all variants have says which do. */
DiagnosticList diagnostics_of_variants(const Sweep *sweep);

/* These write elements of an array, and nothing if there is no choice. The actions are for every axis on the first
 * line, and on any other for the axes that it mentions. */
void write_variant_lens(Buffer *out, const VariantChoice *choice);
void write_variant_actions(Buffer *out, const VariantChoice *choice, uint32_t line, Span text);

#endif
