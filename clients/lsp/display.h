/* What the editor is told without asking: diagnostics and messages. */
#ifndef CLIENTS_LSP_DISPLAY_H
#define CLIENTS_LSP_DISPLAY_H

#include "base/macros.h"
#include "clients/lsp/workspace.h"

typedef enum MessageKind {
    MESSAGE_WARNING = 2,
    MESSAGE_INFORMATION = 3,
} MessageKind;

/* A warning is shown to the user, and information goes to the editor's log. */
void workspace_tell(Workspace *workspace, MessageKind kind, const char *format, ...) PRINTF_LIKE(3);

/* The URI by which the editor knows a canonical path. `context` is the workspace. The caller frees it. */
char *editor_uri(void *context, const char *path);

/* Takes over `findings`, and sends each file that has or had some. */
void replace_findings(Shader *shader, Findings findings);

/* A file's diagnostics go to the editor's URI while it is open, and otherwise to one of our own making. With a link
 * in the path, the editor takes those for two files. So they are taken back from the one before going to the other. */
void take_back_findings(Workspace *workspace, const char *path, const char *uri);

#endif
