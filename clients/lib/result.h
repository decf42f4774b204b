/* A result is an Answer, and the public view of it. The library's two halves each have a private copy of this code, and
 * agree on the struct. */
#ifndef CLIENTS_LIB_RESULT_H
#define CLIENTS_LIB_RESULT_H

#include "clients/lib/reflection_view.h"
#include "protocol/answer/answer.h"

struct spvopt_result {
    spvopt_status status;
    bool is_shared; /* it is the one that stands for a lack of memory, and is never freed */
    bool code_changed;
    bool layout_changed;
    bool reflection_changed;
    bool is_deleted;
    Answer answer; /* owns the rest too */
    const char *name;
    const spvopt_diagnostic *diagnostics;
    const char *layout_changes; /* or NULL */
    ReflectionView view;
};

spvopt_status status_of_code(RpcCode code);

/* Takes over `answer`. None of these returns NULL. */
spvopt_result *result_create(spvopt_status status, Answer answer);
spvopt_result *result_of_failure(spvopt_status status, const char *error);
spvopt_result *result_out_of_memory(void);

void result_free(spvopt_result *result);

#endif
