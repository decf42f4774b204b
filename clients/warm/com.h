/* The objects of DXC and Slang are COM's: each starts with a pointer to a table of methods, which only ever grows. On a
 * 64-bit system a method is called like a C function whose first argument is the object. */
#ifndef CLIENTS_WARM_COM_H
#define CLIENTS_WARM_COM_H

#include "base/span.h"

#include <stdint.h>

typedef int32_t ComStatus; /* negative for a failure */

typedef struct Guid {
    uint32_t first;
    uint16_t second;
    uint16_t third;
    uint8_t rest[8];
} Guid;

/* Every table starts with these. */
typedef struct ComMethods {
    ComStatus (*query)(void *self, const Guid *kind, void *found);
    uint32_t (*hold)(void *self);
    uint32_t (*release)(void *self);
} ComMethods;

typedef struct ComBlobMethods {
    ComMethods common;
    const char *(*data)(void *self);
    size_t (*size)(void *self);
} ComBlobMethods;

typedef struct ComBlob {
    const ComBlobMethods *methods;
} ComBlob;

/* These two take NULL. */
static inline void com_release(void *object)
{
    if (object)
        (*(const ComMethods **)object)->release(object);
}

static inline Span com_blob_span(ComBlob *blob)
{
    return blob ? (Span){blob->methods->data(blob), blob->methods->size(blob)} : (Span){0};
}

#endif
