/* libspvopt optimizes SPIR-V and keeps its debug info true, in this process or through a daemon.
 *
 * Every type is made and destroyed by the library, so a newer library can replace an older one. Any thread may call any
 * function. Threads may share whatever is passed as const, and a client. Destroying NULL does nothing. */
#ifndef SPVOPT_H
#define SPVOPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A program defines nothing, whether it links the DLL or the archive. */
#if defined(_WIN32) && defined(SPVOPT_EXPORTS)
#define SPVOPT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SPVOPT_API __attribute__((visibility("default")))
#else
#define SPVOPT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions may add failures. */
typedef enum spvopt_status {
    SPVOPT_OK = 0,
    SPVOPT_REJECTED = 1,       /* the module, or the source behind it, is at fault; the diagnostics say why */
    SPVOPT_BAD_ARGUMENT = 2,   /* an option, an address or a pattern is at fault */
    SPVOPT_LIMIT_PASSED = 3,   /* memory ran out, or a daemon's limit on size or time was passed */
    SPVOPT_INTERNAL_ERROR = 4, /* the optimizer caught a fault of its own */
    SPVOPT_UNAVAILABLE = 5,    /* the daemon was not reached, was busy or lost a worker: worth trying again */
    SPVOPT_DENIED = 6,         /* the daemon refused the token, or its certificate is not trusted */
    SPVOPT_STATUS_MAX_ENUM = 0x7FFFFFFF
} spvopt_status;

SPVOPT_API const char *spvopt_version(void);

/* The same job gives the same bytes wherever this is the same. */
SPVOPT_API const char *spvopt_build_id(void);

/* Options
 *
 * NULL in place of options means the defaults: the pipeline "O", with debug info kept. */

typedef struct spvopt_options spvopt_options;

/* Returns NULL if there is no memory. */
SPVOPT_API spvopt_options *spvopt_options_create(void);
SPVOPT_API void spvopt_options_destroy(spvopt_options *options);

/* `name` is a request parameter, and `value` is written as for its flag: ("pipeline", "Os"), ("debugInfo", "split"),
 * ("specConstants", "0=true,1=16"), ("keepNames", "true"). NULL restores the default. A failure changes nothing. */
SPVOPT_API spvopt_status spvopt_options_set(spvopt_options *options, const char *name, const char *value);

/* Why the last spvopt_options_set() failed, or "". */
SPVOPT_API const char *spvopt_options_error(const spvopt_options *options);

/* Results
 *
 * What a result gives lasts until it is destroyed. Its texts can quote the module, and so can hold any byte but NUL. */

typedef struct spvopt_result spvopt_result;

typedef enum spvopt_severity {
    SPVOPT_ERROR = 0,
    SPVOPT_WARNING = 1,
    SPVOPT_REMARK = 2,
    SPVOPT_SEVERITY_MAX_ENUM = 0x7FFFFFFF
} spvopt_severity;

/* Later versions may add members at the end. */
typedef struct spvopt_diagnostic {
    spvopt_severity severity;
    const char *code; /* stable, such as "uninitialized-read" */
    const char *message;
    const char *file; /* NULL where unknown */
    uint32_t line;    /* 0 where unknown */
    uint32_t column;  /* 0 where unknown */
} spvopt_diagnostic;

SPVOPT_API spvopt_status spvopt_result_status(const spvopt_result *result);

/* The cause of a failure, or "". */
SPVOPT_API const char *spvopt_result_error(const spvopt_result *result);

/* The module and its size in bytes, as vkCreateShaderModule takes them; or NULL and 0. */
SPVOPT_API const uint32_t *spvopt_result_code(const spvopt_result *result, size_t *size);

/* Likewise for the debug twin, which "debugInfo" = "split" gives if the input has debug info. */
SPVOPT_API const uint32_t *spvopt_result_debug_twin(const spvopt_result *result, size_t *size);

/* The hex SHA-256 of the stripped code, or NULL. A daemon always gives it. In this process it comes with "split", or
 * with the option ("codeHash", "true"), because it takes time. */
SPVOPT_API const char *spvopt_result_code_hash(const spvopt_result *result);

/* Returns NULL past the last one. */
SPVOPT_API const spvopt_diagnostic *spvopt_result_diagnostic(const spvopt_result *result, size_t index);

/* For a result of spvopt_client_poll(): the name that it was published under, and whether its code differs from the
 * last that was given for that name by more than debug info. Otherwise NULL and false. */
SPVOPT_API const char *spvopt_result_name(const spvopt_result *result);
SPVOPT_API bool spvopt_result_code_changed(const spvopt_result *result);

/* Whether it says that the shader of that name was deleted. It then has SPVOPT_REJECTED, and no module. */
SPVOPT_API bool spvopt_result_deleted(const spvopt_result *result);

SPVOPT_API void spvopt_result_destroy(spvopt_result *result);

/* Reflection
 *
 * A result has one if the option "reflection" is "true", or if it comes from spvopt_client_poll() with a module. It
 * lists all that the shader declares, used or not, and has the names even of a stripped module. */

/* A number that does not apply. */
#define SPVOPT_NONE UINT32_MAX

/* Later versions may add kinds. */
typedef enum spvopt_variable_kind {
    SPVOPT_RESOURCE = 0,
    SPVOPT_PUSH_CONSTANTS = 1,
    SPVOPT_INPUT = 2,
    SPVOPT_OUTPUT = 3,
    SPVOPT_SPEC_CONSTANT = 4,
    SPVOPT_SHADER_RECORD = 5,
    SPVOPT_KERNEL_ARGUMENT = 6,
    SPVOPT_MEMBER = 7,
    SPVOPT_VARIABLE_KIND_MAX_ENUM = 0x7FFFFFFF
} spvopt_variable_kind;

typedef struct spvopt_size {
    uint32_t value;   /* with spec constants at their defaults; 0 for a runtime array */
    uint32_t spec_id; /* of the spec constant that it equals */
    bool is_open;     /* spec constants can still change it */
} spvopt_size;

typedef struct spvopt_dimension {
    spvopt_size length;
    uint32_t stride;
} spvopt_dimension;

/* A variable, a spec constant, or a member of a struct. Later versions may add members at the end. */
typedef struct spvopt_variable {
    spvopt_variable_kind kind;
    const char *name;                   /* "" if it has none */
    const char *instance_name;          /* of a block's variable; else NULL */
    const char *type;                   /* as GLSL spells it, such as "sampler2D", or the name of a struct */
    const spvopt_dimension *dimensions; /* of an array, outermost first */
    uint32_t dimension_count;

    uint32_t set;
    uint32_t binding;
    uint32_t descriptor_type; /* a VkDescriptorType */
    uint32_t input_attachment_index;
    const char *format; /* of a storage image, such as "rgba8"; or NULL */

    uint32_t location;
    uint32_t component;
    uint32_t index;               /* of a blend source, or of a kernel's argument */
    const uint32_t *entry_points; /* in a module with several, those that an input, output or argument belongs to */
    uint32_t entry_point_count;

    uint32_t offset;
    uint32_t matrix_stride;
    uint32_t block_size; /* without the elements of a runtime array */

    uint32_t spec_id;
    double default_value; /* 0 unless it is finite */

    bool is_pointer; /* to `type` */
    bool is_row_major;
    bool is_read_only;
    bool is_write_only;
    bool is_used; /* false for any member */
} spvopt_variable;

/* Later versions may add members at the end. */
typedef struct spvopt_entry_point {
    const char *name;
    const char *stage; /* such as "frag" */
    spvopt_size workgroup_size[3];
} spvopt_entry_point;

/* Each returns NULL past the last one. Members lead through pointers too, and so may lead in a circle. Pointers in an
 * array or behind a pointer, arrays behind one, and dimensions past the fourth come as one member without a name. */
SPVOPT_API const spvopt_entry_point *spvopt_result_entry_point(const spvopt_result *result, size_t index);
SPVOPT_API const spvopt_variable *spvopt_result_variable(const spvopt_result *result, size_t index);
SPVOPT_API const spvopt_variable *spvopt_variable_member(const spvopt_variable *variable, size_t index);

/* A hex SHA-256 that changes when an engine must bind or fill something differently, or NULL. A daemon gives it
 * without being asked. In this process it comes with the reflection. */
SPVOPT_API const char *spvopt_result_layout_hash(const spvopt_result *result);

/* For a result of spvopt_client_poll(), against the last module that was given for its name: whether the layout hash
 * differs; whether that, a name, a use or a default does; and how, in words, or else "". The first module of a name has
 * changed, and has no words. */
SPVOPT_API bool spvopt_result_layout_changed(const spvopt_result *result);
SPVOPT_API bool spvopt_result_reflection_changed(const spvopt_result *result);
SPVOPT_API const char *spvopt_result_layout_changes(const spvopt_result *result);

/* In this process
 *
 * Nothing here prints, exits, opens a file or starts a thread. A result is never NULL, even without memory. `spirv`
 * has `size` bytes, needs no alignment, and is not used after the call. */

SPVOPT_API spvopt_result *spvopt_optimize(const void *spirv, size_t size, const spvopt_options *options);

/* Checks the rules of SPIR-V. The result has no module. */
SPVOPT_API spvopt_result *spvopt_validate(const void *spirv, size_t size, const spvopt_options *options);

/* A module that has been read and checked once, to be specialized many times. */
typedef struct spvopt_module spvopt_module;

/* Returns NULL on failure. Unless `report` is NULL, it receives a result with the diagnostics either way. */
SPVOPT_API spvopt_module *spvopt_module_read(const void *spirv, size_t size, const spvopt_options *options,
                                             spvopt_result **report);

/* Gives what spvopt_optimize() would, with `constants` ("ID=VALUE,...", or NULL) as the option "specConstants". */
SPVOPT_API spvopt_result *spvopt_module_specialize(const spvopt_module *module, const char *constants);

SPVOPT_API void spvopt_module_destroy(spvopt_module *module);

/* Through a daemon
 *
 * A client keeps a connection on a thread of its own. When that is lost it connects and subscribes again. */

typedef struct spvopt_client spvopt_client;

/* Returns at once, and the daemon need not be running yet. `address` is "auto", "unix:PATH" or on Windows "pipe:NAME",
 * or "tcp://", "tls://", "http://" or "https://" with "HOST:PORT". NULL means $SPVOPT_SERVER, and without that "auto".
 * A NULL `token` means $SPVOPT_TOKEN. `tls_ca` is a PEM file to trust in place of the system's authorities, or NULL.
 *
 * Returns NULL only if the system refuses memory or a thread. spvopt_client_status() reports all else. */
SPVOPT_API spvopt_client *spvopt_client_create(const char *address, const char *token, const char *tls_ca);

/* No other call on the client may be in progress. */
SPVOPT_API void spvopt_client_destroy(spvopt_client *client);

/* SPVOPT_OK while it is connected and no subscription was refused. Otherwise `message`, unless `size` is 0, receives
 * the cause. */
SPVOPT_API spvopt_status spvopt_client_status(spvopt_client *client, char *message, size_t size);

/* Waits for the daemon's answer. Calls from several threads run side by side. The result is never NULL. */
SPVOPT_API spvopt_result *spvopt_client_optimize(spvopt_client *client, const void *spirv, size_t size,
                                                 const spvopt_options *options);

/* Asks for the modules that are published under matching names, starting with the latest of each. In `pattern`, '*'
 * stops at a '/' and '**' does not. `channel` may be NULL. Does not wait for the daemon. HTTP cannot subscribe. */
SPVOPT_API spvopt_status spvopt_client_subscribe(spvopt_client *client, const char *pattern, const char *channel);

/* Gives the next module that was published, or NULL if none comes within `timeout_ms`. With 0 it never waits, which
 * suits a frame loop. Only the newest of each name is kept. A build that failed has SPVOPT_REJECTED and diagnostics,
 * and has the last good module unless that was given before. */
SPVOPT_API spvopt_result *spvopt_client_poll(spvopt_client *client, uint32_t timeout_ms);

#ifdef __cplusplus
}
#endif

#endif
