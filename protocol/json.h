/* Between checked JSON text, cJSON trees and C values. */
#ifndef PROTOCOL_JSON_H
#define PROTOCOL_JSON_H

#include "base/problem.h"
#include "protocol/json_scan.h"

#include <cJSON.h>

enum {
    JSON_MAX_TEXT_BYTES = 1 << 16, /* for any string but a module */
};

/* Whether `value` is a string that means `text`, however it is escaped. */
bool json_string_equals(Span value, const char *text);

/* The first member of that name, or an absent value. */
Span json_member(Span object, const char *name);

/* How much of a value to quote in a message, for "%.*s". */
int json_quoted_length(Span value);

/* Decodes the string that was given for `name`. The caller frees it. Returns NULL for another type, and for a string
 * that is too long or that C cannot hold. */
char *json_read_string(Span value, const char *name, Problem *problem);

/* Appends the bytes of the base64 string that was given for `name`. A failure with `out->failed` set is for lack of
 * memory. */
bool json_read_base64(Span value, const char *name, Buffer *out, Problem *problem);

/* Whether it is a base64 string that stands for more than `limit` bytes. Nothing is decoded. */
bool json_base64_exceeds(Span value, size_t limit);

/* Both take a string that may hold any bytes, and make it well-formed UTF-8. */
cJSON *json_create_text(const char *text);
void json_add_text(cJSON *object, const char *name, const char *text);

void json_print(Buffer *out, const cJSON *value);

/* Adds a member to the object that `out` ends with. The module is encoded straight into `out`. */
void json_append_module(Buffer *out, const char *name, Span module);

/* Puts cJSON under the rule of base/allocate.h, so that a tree never silently lacks a member. The setting is
 * process-wide, which is why it is left to main. */
void use_allocator_for_json(void);

#endif
