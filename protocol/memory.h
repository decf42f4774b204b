/* Allocation for bookkeeping. Nothing sensible follows the refusal of a few hundred bytes, so these end the process
 * rather than return NULL. Whatever a peer or a file can make large goes in a Buffer, which survives a refusal. */
#ifndef PROTOCOL_MEMORY_H
#define PROTOCOL_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The memory is zeroed. */
void *allocate(size_t size);
void *reallocate(void *memory, size_t size);
char *copy_string(const char *text);
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Puts cJSON under the same rule, so that a tree never silently lacks a member. The setting is process-wide, which
 * is why it is left to main. */
void use_allocator_for_json(void);

#endif
