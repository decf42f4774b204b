/* libspvopt optimizes SPIR-V and keeps its debug info true, in this process or through a daemon.
 *
 * Every type is made and destroyed by the library, so a newer library can replace an older one. Any thread may call any
 * function. Threads may share whatever is passed as const, and a client. Destroying NULL does nothing. */
#ifndef SPVOPT_H
#define SPVOPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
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

SPVOPT_API void spvopt_result_destroy(spvopt_result *result);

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

/* Returns at once, and the daemon need not be running yet. `address` is "auto", "unix:PATH", or "tcp://", "tls://",
 * "http://" or "https://" with "HOST:PORT". NULL means $SPVOPT_SERVER, and without that "auto". A NULL `token` means
 * $SPVOPT_TOKEN. `tls_ca` is a PEM file to trust in place of the system's authorities, or NULL.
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
