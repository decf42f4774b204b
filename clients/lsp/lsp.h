/* `spvopt lsp`: a language server for shader sources. */
#ifndef CLIENTS_LSP_LSP_H
#define CLIENTS_LSP_LSP_H

#include "clients/output/exit_status.h"

/* `argv` starts with the command's word. */
ExitStatus lsp_command(char **argv);

#endif
