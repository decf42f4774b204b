/* Turns an access to one of several resources into a switch, with an access to one of them in each arm. */
#ifndef OPT_TRANSFORMS_REPEAT_ACCESS_H
#define OPT_TRANSFORMS_REPEAT_ACCESS_H

#include "opt/context/pass.h"

enum {
    MOST_ARMS = 4096,
};

typedef struct Alternatives {
    Inst *chosen;   /* the resource or index that they stand for, from which the access's operands derive */
    Inst *selector; /* the number of the one that applies. Any other number takes the first */
    uint32_t count;
    const uint32_t *numbers; /* NULL if they count up from 0 */
    bool samples_all;        /* a quad may choose several, and each may be read where another applies */
    void *context;
    Inst *(*make)(void *context, uint32_t number, Inst *position);
} Alternatives;

/* Replaces `access`. Leaves the function to be analyzed again and its image handles to be
 * localized. */
void repeat_access(Pass *pass, Inst *access, const Alternatives *alternatives);

/* Calls `mend` for each instruction that uses a resource rather than passing it on, and again for those that this
 * makes, until it returns false for all. Then tidies the function. */
void for_each_access(Pass *pass, Function *function, bool (*mend)(void *context, Inst *access), void *context);

#endif
