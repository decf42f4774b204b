/* The rules of SPIR-V, and of its client APIs, beyond the invariants that passes rely on. Where the rules
 * depend on a device feature, the most permissive device is assumed. docs/reference/validation.md lists the codes. */
#ifndef SPIRV_VALIDATE_VALIDATE_H
#define SPIRV_VALIDATE_VALIDATE_H

#include "spirv/binary/input.h"

typedef enum Client {
    CLIENT_UNIVERSAL,
    CLIENT_VULKAN,
    CLIENT_OPENCL,
    CLIENT_OPENGL,
} Client;

typedef struct ValidateOptions {
    Client client;
    uint32_t client_version; /* in the form of SPIRV_VERSION() */

    /* Lets through what spirv-val's relaxations do: any block layout, and the pointers, handles and mixed structs of
     * HLSL that is yet to be legalized. */
    bool is_relaxed;
    bool takes_any_layout; /* the first of those alone */
} ValidateOptions;

/* `target_env` is NULL, or a known name such as "vulkan1.2". */
ValidateOptions validate_options_for(const char *target_env);

/* Fails the job at the first broken rule. Call it after check_invariants() and before canonicalize_module(). It passes
 * over debug instructions. */
void validate_module(const Input *input, Module *module, const ValidateOptions *options);

/* The order of the module's sections. Optimizing puts the debug instructions and the id bound right by itself, so these
 * count only `with_debug_info`. */
void validate_layout(const Input *input, bool with_debug_info);

#endif
