/* Builds results. The library's two halves each have a private copy of this code, and agree on the struct. */
#ifndef CLIENTS_LIB_RESULT_H
#define CLIENTS_LIB_RESULT_H

#include "clients/lib/spvopt.h"
#include "opt/optimize.h"

typedef struct Words {
    uint32_t *data;
    size_t size; /* in bytes */
} Words;

struct spvopt_result {
    spvopt_status status;
    bool is_shared;     /* it is the one that stands for a lack of memory, and is never freed */
    bool lacked_memory; /* while it was being built */
    bool code_changed;
    char *error;
    char *name;
    char *code_hash;
    Words code;
    Words debug_twin;
    spvopt_diagnostic *diagnostics;
    size_t diagnostic_count;
    size_t diagnostic_capacity;
};

/* A result is filled in place and then sealed, and only then is a lack of memory noticed. NULL copies as NULL. */
char *result_copy_text(spvopt_result *draft, const char *text);
Words result_copy_words(spvopt_result *draft, Span bytes);
void result_add_diagnostic(spvopt_result *draft, spvopt_diagnostic diagnostic);

/* Moves the draft to the heap. Never returns NULL. */
spvopt_result *result_seal(spvopt_result *draft);

spvopt_result *result_of_failure(spvopt_status status, const char *error);
spvopt_result *result_out_of_memory(void);
void result_free(spvopt_result *result);

#endif
