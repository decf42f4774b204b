/* Allocation for bookkeeping. Nothing sensible follows the refusal of a few hundred bytes, so these end the process
 * rather than return NULL. Whatever a peer or a file can make large goes in a Buffer, which survives a refusal. */
#ifndef BASE_ALLOCATE_H
#define BASE_ALLOCATE_H

#include "base/macros.h"
#include "base/span.h"

_Noreturn void out_of_memory(void);

/* Returns `memory`, unless that is NULL. */
void *require_memory(void *memory);

/* The memory is zeroed. */
void *allocate(size_t size);
void *reallocate(void *memory, size_t size);
char *copy_string(const char *text);
char *copy_span(Span span); /* with a NUL after it */
#define format_string(...) ((char *)require_memory(try_format_string(__VA_ARGS__)))

/* A library has no right to end the process, so code that libspvopt runs uses calloc, strdup and this, which returns
 * NULL if there is no memory. */
char *try_format_string(const char *format, ...) PRINTF_LIKE(1);

#endif
