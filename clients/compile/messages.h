/* Reads what compilers print, into the protocol's diagnostics:
 *
 *   ERROR: FILE:LINE[:COLUMN]: TEXT            glslang
 *   FILE:LINE[:COLUMN]: error: TEXT            DXC and glslc
 *   FILE(LINE[,COLUMN]): error CODE: TEXT      Slang
 *   error[CODE]: TEXT, then --> FILE:LINE:COLUMN    Slang since 2026
 */
#ifndef CLIENTS_COMPILE_MESSAGES_H
#define CLIENTS_COMPILE_MESSAGES_H

#include "protocol/json.h"

/* Adds to the array `diagnostics`, and says whether there was an error among them. File names are as printed. */
bool read_compiler_messages(Span output, cJSON *diagnostics);

cJSON *add_error(cJSON *diagnostics, const char *code, const char *message);

#endif
