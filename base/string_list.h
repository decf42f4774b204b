/* A list that owns its strings. */
#ifndef BASE_STRING_LIST_H
#define BASE_STRING_LIST_H

#include <stdbool.h>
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

void string_list_sort(StringList *pool);
bool sorted_list_has(const StringList *pool, const char *text);

/* For qsort() on any array of strings. */
int compare_strings(const void *left, const void *right);

void string_list_free(StringList *pool);

#endif
