/* Keeps the shaders behind the open documents built, and the editor's diagnostics in step with them.
 *
 * Any change to a shader's sources cancels its build at once, so no result is ever of text that is out of date. */
#ifndef CLIENTS_LSP_WORKSPACE_H
#define CLIENTS_LSP_WORKSPACE_H

#include "clients/compile/folder_watch.h"
#include "clients/lsp/deletions.h"
#include "clients/lsp/documents.h"
#include "clients/lsp/findings.h"
#include "clients/lsp/stdio_channel.h"
#include "clients/lsp/views.h"

/* Set the first six, and zero the rest. */
typedef struct Workspace {
    Builder *builder;
    Channel *channel;
    void *context;
    void (*settled)(void *context);   /* a shader's results have changed, or it was dropped */
    void (*published)(void *context); /* a save's build has ended */
    const char *manifest;             /* that a flag chose, or NULL */

    Documents documents;
    Manifests manifests;
    Subscriptions subscriptions;
    LinkedList shaders;
    FolderWatch folders;
    Deletions deletions;
    uv_timer_t timer;
} Workspace;

void workspace_begin(Workspace *workspace);
void workspace_close(Workspace *workspace);

/* Once the loop has ended. */
void workspace_free(Workspace *workspace);

/* Shows the counts of this variant from now on. Returns false if no shader that is shown has it. */
bool workspace_select_variant(Workspace *workspace, const char *path, const char *name);

/* These follow a change to the document, except the last, which also closes it. */
void workspace_opened(Workspace *workspace, const Document *document);
void workspace_edited(Workspace *workspace, const Document *document);
void workspace_saved(Workspace *workspace, const Document *document);
bool workspace_is_publishing(const Workspace *workspace);
void workspace_close_document(Workspace *workspace, Document *document);

/* Returns false while the document's build is still to come. The view lasts until the workspace next changes. */
bool workspace_view(const Workspace *workspace, const Document *document, FileView *view);

/* The builds of a shader's variants, wanted or under way. */
typedef struct PendingBuild {
    bool is_waiting;
    VariantChoice variants;
    Sweep sweep;
    Sources sources;
} PendingBuild;

/* A shader that the language server builds. */
typedef struct Shader {
    Workspace *workspace;
    ListNode link;
    char *path;
    char *lone_name;
    LoneShader lone;          /* for while no manifest lists it */
    char *chosen_name;        /* of a variant, or NULL */
    bool is_counting;         /* that variant is being analyzed, and the others wait */
    bool is_shown;            /* if not, it is here only to be published */
    uint64_t due;             /* of the analysis, by the loop's clock */
    PendingBuild analysis;    /* of the editor's text, with all its debug info */
    PendingBuild publication; /* of the saved text, with the user's options */
    Findings findings;        /* the last analysis's */
    ShaderCosts costs;
} Shader;

/* Other variants may still be being checked. */
static inline bool is_settled(const Shader *shader)
{
    return !shader->analysis.is_waiting && !shader->is_counting;
}

#endif
