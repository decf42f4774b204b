/* From checked JSON text to C values. */
#ifndef PROTOCOL_JSON_H
#define PROTOCOL_JSON_H

#include "base/problem.h"
#include "base/region.h"
#include "protocol/json_scan.h"

#include <stdint.h>

enum {
    JSON_MAX_TEXT_BYTES = 1 << 16, /* for any string but a module */
};

/* Whether `value` is a string that means `text`, however it is escaped. */
bool json_string_equals(Span value, const char *text);

/* The first member of that name, or an absent value. */
Span json_member(Span object, const char *name);

typedef struct JsonMember {
    const char *name;
    Span *value;
} JsonMember;

/* The same for several names, in one walk: JSON_MEMBERS(object, {"line", &line}, {"file", &file}). */
void json_members(Span object, const JsonMember *wanted, size_t count);
#define JSON_MEMBERS(object, ...)                                                                                      \
    json_members(object, (JsonMember[]){__VA_ARGS__}, COUNT_OF(((JsonMember[]){__VA_ARGS__})))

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

/* Whether any string in `value` holds half of a surrogate pair, which is no character. */
bool json_has_lone_surrogate(Span value);

/* The rest are lenient, for what a peer of any version sends: a value of the wrong type counts as absent. */

/* The string, up to its first NUL; or NULL. */
const char *json_text(Span value, MemoryRegion *memory);

/* NaN if it is no number. */
double json_number(Span value);

/* `otherwise` unless it is a number from 0 to UINT32_MAX. */
uint32_t json_count(Span value, uint32_t otherwise);

/* 0 unless it is an array. */
size_t json_length(Span value);

#endif
