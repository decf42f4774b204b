/* The language server's side of LSP: its life cycle, and its methods. */
#ifndef CLIENTS_LSP_SESSION_H
#define CLIENTS_LSP_SESSION_H

#include "clients/compile/build_settings.h"
#include "clients/output/exit_status.h"

/* Serves the editor on stdin and stdout until it says `exit`, or goes. Shaders are published by their paths in `root`,
 * or in the editor's folders if that is NULL. */
ExitStatus serve_editor(const BuildSettings *settings, const char *root);

#endif
