/* `spvopt lsp`: a language server for shader sources. */
#ifndef CLIENTS_LSP_LSP_H
#define CLIENTS_LSP_LSP_H

#include "base/flags/command_line.h"

extern const Command lsp_command;

#endif
