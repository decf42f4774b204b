/* Allocation for bookkeeping. Nothing sensible follows the refusal of a few hundred bytes, so these end the process
 * rather than return NULL. Whatever a peer or a file can make large goes in a Buffer, which survives a refusal. */
#ifndef PROTOCOL_MEMORY_H
#define PROTOCOL_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

_Noreturn void out_of_memory(void);

/* Returns `memory`, unless that is NULL. */
void *require_memory(void *memory);

/* The memory is zeroed. */
void *allocate(size_t size);
void *reallocate(void *memory, size_t size);
char *copy_string(const char *text);
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A library has no right to end the process, so code that libspvopt runs uses calloc, strdup and this, which returns
 * NULL if there is no memory. */
char *try_format_string(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Puts cJSON under the same rule, so that a tree never silently lacks a member. The setting is process-wide, which
 * is why it is left to main. */
void use_allocator_for_json(void);

#endif
