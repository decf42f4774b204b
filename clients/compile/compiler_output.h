/* Reads what compilers print, into diagnostics:
 *
 *   ERROR: FILE:LINE[:COLUMN]: TEXT            glslang
 *   FILE:LINE[:COLUMN]: error: TEXT            DXC and glslc
 *   FILE(LINE[,COLUMN]): error CODE: TEXT      Slang
 *   error[CODE]: TEXT, then --> FILE:LINE:COLUMN    Slang since 2026
 */
#ifndef CLIENTS_COMPILE_COMPILER_OUTPUT_H
#define CLIENTS_COMPILE_COMPILER_OUTPUT_H

#include "protocol/answer/diagnostics.h"

#include <stdbool.h>

/* Says whether there was an error among them. File names are as printed. */
bool read_compiler_output(Span output, DiagnosticList *list);

#endif
