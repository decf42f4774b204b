/* Finds included files where glslang's program does: beside each file in the chain of includes, the innermost first,
 * and then in the include folders. */
#ifndef CLIENTS_WARM_GLSLANG_INCLUDER_H
#define CLIENTS_WARM_GLSLANG_INCLUDER_H

#include "base/string_list.h"
#include "clients/warm/glslang_abi.h"
#include "clients/warm/messages.h"

/* It is the C++ object that the parser takes, and the context of the C callbacks. */
typedef struct GlslangIncluder {
    const CxxIncluderMethods *methods; /* glslang_includer_methods */
    const HelperJob *job;
    const StringList *include_folders;
    bool finds_bracketed; /* #include <name> */
    StringList chain;     /* the folder of each open file, the outermost first; the user frees it */
} GlslangIncluder;

extern const CxxIncluderMethods glslang_includer_methods;
extern const GlslangCallbacks glslang_includer_callbacks;

#endif
