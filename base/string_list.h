/* A list that owns its strings. */
#ifndef BASE_STRING_LIST_H
#define BASE_STRING_LIST_H

#include <stddef.h>

/* All zeroes is empty. */
typedef struct StringList {
    char **strings;
    size_t count;
    size_t capacity;
} StringList;

/* Takes over an allocated string, and returns it. */
const char *string_list_add(StringList *pool, char *string);

/* The index of the first that equals `text`, or the count if none does. */
size_t string_list_find(const StringList *pool, const char *text);

void string_list_free(StringList *pool);

#endif
