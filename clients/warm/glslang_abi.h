/* As much of the binary interface of glslang 15 and 16 as we call, so that building needs none of its headers and
 * running can use the user's version.
 *
 * Its C interface cannot name the source, or parse one that has includes, so it would give other debug info than the
 * program does. For those steps we call methods of the C++ object behind the C handle, by their Itanium names. One of
 * these names spells out libstdc++'s string, so a library that has them all also has the layouts below. */
#ifndef CLIENTS_WARM_GLSLANG_ABI_H
#define CLIENTS_WARM_GLSLANG_ABI_H

#include <stdbool.h>
#include <stddef.h>

/* std::string, for the library to read. */
typedef struct CxxString {
    const char *data;
    size_t size;
    char short_text[16];
} CxxString;

/* std::vector<std::string>, likewise. */
typedef struct CxxStrings {
    const CxxString *begin;
    const CxxString *end;
    const CxxString *end_of_room;
} CxxStrings;

typedef struct CxxShader CxxShader;
typedef struct GlslangProgram GlslangProgram;

/* The start of the C handle. */
typedef struct GlslangShader {
    CxxShader *object;
} GlslangShader;

/* A file that was included, as the parser takes it and as the C interface's preprocessor does. */
typedef struct CxxIncluded {
    CxxString path;
    const char *text;
    size_t size;
    void *owner;
} CxxIncluded;

typedef struct GlslangIncluded {
    const char *path;
    const char *text;
    size_t size;
} GlslangIncluded;

/* The table of virtual methods of an includer, and its C counterpart. */
typedef struct CxxIncluderMethods {
    CxxIncluded *(*find_bracketed)(void *includer, const char *name, const char *from, size_t depth);
    CxxIncluded *(*find_quoted)(void *includer, const char *name, const char *from, size_t depth);
    void (*release)(void *includer, CxxIncluded *included);
} CxxIncluderMethods;

typedef struct GlslangCallbacks {
    GlslangIncluded *(*find_bracketed)(void *includer, const char *name, const char *from, size_t depth);
    GlslangIncluded *(*find_quoted)(void *includer, const char *name, const char *from, size_t depth);
    int (*release)(void *includer, GlslangIncluded *included);
} GlslangCallbacks;

#define VULKAN_VERSION(minor) (1 << 22 | (minor) << 12)
#define SPIRV_VERSION(minor) (1 << 16 | (minor) << 8)

typedef struct GlslangVersion {
    int major;
    int minor;
    int patch;
    const char *flavor;
} GlslangVersion;

enum {
    GLSLANG_GLSL = 1,
    GLSLANG_FOR_VULKAN = 1,
    GLSLANG_TO_SPIRV = 1,
    GLSLANG_NO_PROFILE = 1,
    GLSLANG_DEFAULT_VERSION = 100,
};

/* Bits of `rules`. */
enum {
    GLSLANG_RELAXED_ERRORS = 1 << 0,
    GLSLANG_NO_WARNINGS = 1 << 1,
    GLSLANG_SPIRV_RULES = 1 << 3,
    GLSLANG_VULKAN_RULES = 1 << 4,
    GLSLANG_KEEP_UNCALLED = 1 << 8,
    GLSLANG_HLSL_OFFSETS = 1 << 9,
    GLSLANG_DEBUG_INFO = 1 << 10,
    GLSLANG_ENHANCED_MESSAGES = 1 << 15,
    GLSLANG_ERROR_COLUMN = 1 << 17,
};

/* Bits for set_options. */
enum {
    GLSLANG_MAP_BINDINGS = 1 << 0,
    GLSLANG_MAP_LOCATIONS = 1 << 1,
    GLSLANG_RELAXED_VULKAN = 1 << 2,
};

typedef struct GlslangInput {
    int language;
    int stage;
    int client;
    int vulkan_version;
    int target;
    int spirv_version;
    const char *text;
    int default_version;
    int default_profile;
    int forces_default;
    int is_forward_compatible;
    int rules;
    const void *limits;
    GlslangCallbacks callbacks;
    void *includer;
} GlslangInput;

typedef struct GlslangWriterOptions {
    bool switches[11];
    /* Since 16.6, for DebugEntryPoint. */
    const char *compiler;
    const char *arguments;
    const char *working_folder;
} GlslangWriterOptions;

/* Places in `switches`. Version 16.5 put another switch before the last two. */
enum {
    GLSLANG_WRITE_LINES = 0,
    GLSLANG_WRITE_NONSEMANTIC = 6,
    GLSLANG_WRITE_SOURCE = 7,
};

typedef struct GlslangFunctions {
    void (*get_version)(GlslangVersion *version);
    int (*initialize)(void);

    GlslangShader *(*create_shader)(const GlslangInput *input);
    void (*delete_shader)(GlslangShader *shader);
    void (*set_preamble)(GlslangShader *shader, const char *text);
    void (*set_options)(GlslangShader *shader, int options);
    int (*preprocess)(GlslangShader *shader, const GlslangInput *input);
    const char *(*preprocessed_text)(GlslangShader *shader);
    const char *(*shader_log)(GlslangShader *shader);

    void (*set_named_texts)(CxxShader *shader, const char *const *texts, const int *sizes, const char *const *names,
                            int count);
    void (*set_entry_point)(CxxShader *shader, const char *name);
    void (*set_source_entry_point)(CxxShader *shader, const char *name);
    void (*add_processes)(CxxShader *shader, const CxxStrings *processes);
    void (*set_no_storage_format)(CxxShader *shader, bool value);
    void (*set_nan_clamp)(CxxShader *shader, bool value);
    void (*set_invert_y)(CxxShader *shader, bool value);
    void (*set_enhanced_messages)(CxxShader *shader);
    void (*set_debug_info)(CxxShader *shader, bool value);
    bool (*parse)(CxxShader *shader, const void *limits, int default_version, int default_profile, bool forces_default,
                  bool is_forward_compatible, int rules, void *includer);

    GlslangProgram *(*create_program)(void);
    void (*delete_program)(GlslangProgram *program);
    void (*add_shader)(GlslangProgram *program, GlslangShader *shader);
    int (*link)(GlslangProgram *program, int rules);
    int (*map_io)(GlslangProgram *program);
    const char *(*program_log)(GlslangProgram *program);
    void (*write_spirv)(GlslangProgram *program, int stage, GlslangWriterOptions *options);
    size_t (*word_count)(GlslangProgram *program);
    const unsigned *(*words)(GlslangProgram *program);
    const char *(*writer_log)(GlslangProgram *program);
} GlslangFunctions;

#endif
