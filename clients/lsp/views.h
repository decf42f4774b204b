/* A file's costs, as the results of LSP's requests. */
#ifndef CLIENTS_LSP_VIEWS_H
#define CLIENTS_LSP_VIEWS_H

#include "clients/lsp/costs.h"
#include "clients/lsp/variant_choice.h"

/* A file as part of one shader. `file` is NULL if nothing is known, and then the results are empty. */
typedef struct FileView {
    const SourceFile *file;
    const FileCosts *costs;
    const char *shader;            /* its name, if the file is only included in it; otherwise NULL */
    const VariantChoice *variants; /* these two are known even if the shader does not compile */
    const SourceFile *source;
} FileView;

/* Writes the result for these parameters. */
typedef void View(Buffer *out, FileView view, Span params);

View view_inlay_hints;
View view_code_lenses;
View view_hover;
View view_code_actions;

#endif
