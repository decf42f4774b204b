/* A shader that the language server builds. */
#ifndef CLIENTS_LSP_SHADER_H
#define CLIENTS_LSP_SHADER_H

#include "clients/lsp/findings.h"
#include "clients/lsp/workspace.h"

/* A build that is wanted, or under way. */
typedef struct PendingBuild {
    bool is_waiting;
    Build *build; /* or NULL */
    Sources sources;
} PendingBuild;

struct Shader {
    Workspace *workspace;
    Shader *next;
    char *path;
    bool is_shown;            /* if not, it is here only to be published */
    uint64_t due;             /* of the analysis, by the loop's clock */
    PendingBuild analysis;    /* of the editor's text, with all its debug info */
    PendingBuild publication; /* of the saved text, with the user's options */
    Findings findings;        /* the last analysis's */
    Costs costs;
};

static inline bool is_settled(const Shader *shader)
{
    return !shader->analysis.is_waiting && !shader->analysis.build;
}

#endif
