/* Reads the members of an answer. It may come from a daemon of another version, so none is taken for granted. */
#ifndef PROTOCOL_MEMBERS_H
#define PROTOCOL_MEMBERS_H

#include <cJSON.h>
#include <stdbool.h>
#include <stdint.h>

static inline const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline const char *text_member(const cJSON *object, const char *name, const char *otherwise)
{
    const char *text = cJSON_GetStringValue(member(object, name));
    return text ? text : otherwise;
}

static inline bool has_number(const cJSON *object, const char *name)
{
    double value = cJSON_GetNumberValue(member(object, name));
    return value >= 0 && value <= UINT32_MAX;
}

/* 0 if there is none. */
static inline uint32_t number_member(const cJSON *object, const char *name)
{
    return has_number(object, name) ? (uint32_t)cJSON_GetNumberValue(member(object, name)) : 0;
}

static inline const cJSON *first_element(const cJSON *object, const char *name)
{
    const cJSON *array = member(object, name);
    return array && cJSON_IsArray(array) ? array->child : NULL;
}

#endif
