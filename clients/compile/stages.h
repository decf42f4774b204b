/* Shader stages, as each compiler and a file's name call them. */
#ifndef CLIENTS_COMPILE_STAGES_H
#define CLIENTS_COMPILE_STAGES_H

#define LIBRARY_PROFILE "lib"

typedef struct ShaderStage {
    const char *name;    /* glslang's */
    const char *profile; /* DXC's, without the shader model. It marks an HLSL file, unless it is a library's */
    const char *slang_name;
} ShaderStage;

/* Both give NULL if there is none. */
const ShaderStage *stage_named(const char *name);

/* x.frag, x.frag.glsl, x.frag.hlsl, x.ps.hlsl and x_ps.hlsl are all fragment shaders. */
const ShaderStage *stage_of(const char *path);

#endif
