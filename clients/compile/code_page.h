/* On Windows, glslang gets its arguments in the system's code page, and repeats them so in its messages and its debug
 * info. These turn such text back into UTF-8, and on other systems change nothing. */
#ifndef CLIENTS_COMPILE_CODE_PAGE_H
#define CLIENTS_COMPILE_CODE_PAGE_H

#include "base/buffer.h"

void decode_log(Buffer *log);

/* Only paths and command lines. Source text and the formats of DebugPrintf stay as their file has them. */
void decode_module_strings(Buffer *module);

#endif
