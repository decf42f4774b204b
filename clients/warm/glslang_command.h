/* The arguments of glslang's program, as far as the library can be told the same. */
#ifndef CLIENTS_WARM_GLSLANG_COMMAND_H
#define CLIENTS_WARM_GLSLANG_COMMAND_H

#include "base/string_list.h"
#include "clients/warm/messages.h"

/* Bits of `switches`. */
enum {
    SWITCH_NO_STORAGE_FORMAT = 1 << 0,
    SWITCH_NAN_CLAMP = 1 << 1,
    SWITCH_INVERT_Y = 1 << 2,
};

/* The numbers are the library's. */
typedef struct GlslangCommand {
    int stage;
    int vulkan_version;
    int spirv_version;
    int rules;
    int options;
    int switches;
    const char *entry_point; /* or NULL */
    const char *source_entry_point;
    StringList include_folders;
    Buffer preamble;      /* with a NUL after it */
    StringList processes; /* for OpModuleProcessed */
} GlslangCommand;

/* Fails at any argument that it does not know. Call glslang_command_free() either way. */
bool glslang_command_read(const HelperJob *job, GlslangCommand *command);
void glslang_command_free(GlslangCommand *command);

#endif
