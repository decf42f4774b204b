#include "base/string_list.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

const char *string_list_add(StringList *pool, char *string)
{
    if (pool->count == pool->capacity) {
        pool->capacity = pool->capacity * 2 + 4;
        pool->strings = reallocate(pool->strings, pool->capacity * sizeof *pool->strings);
    }
    pool->strings[pool->count++] = string;
    return string;
}

size_t string_list_find(const StringList *pool, const char *text)
{
    size_t index = 0;
    while (index < pool->count && strcmp(pool->strings[index], text) != 0)
        index++;
    return index;
}

int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void string_list_sort(StringList *pool)
{
    if (pool->count > 1)
        qsort(pool->strings, pool->count, sizeof *pool->strings, compare_strings);
}

bool sorted_list_has(const StringList *pool, const char *text)
{
    return pool->count > 0 && bsearch(&text, pool->strings, pool->count, sizeof *pool->strings, compare_strings);
}

void string_list_free(StringList *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        free(pool->strings[i]);
    free(pool->strings);
    *pool = (StringList){0};
}
