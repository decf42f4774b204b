#ifndef OPT_REFLECTION_REFLECT_H
#define OPT_REFLECTION_REFLECT_H

#include "debuginfo/debuginfo.h"
#include "opt/reflection/reflection.h"

typedef struct ReflectOptions {
    bool was_legalized; /* so a resource that was removed first is described as legalization would have left it */
    bool finds_uses;    /* the only step that reads code. The layout hash does without it */
} ReflectOptions;

/* Of a module that was read from `input`, after its last pass. The result is in the job's arena. */
const Reflection *reflect_module(Module *module, const Input *input, const DebugInfo *debug, ReflectOptions options);

#endif
