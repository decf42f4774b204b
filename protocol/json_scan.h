/* Checks JSON text, and finds the values in it without copying them.
 *
 * cJSON decodes and prints values, but a whole message cannot be left to it: it accepts text that is not JSON, turns
 * ids into doubles, would copy every module, and can take forty times a message's size in heap. */
#ifndef PROTOCOL_JSON_SCAN_H
#define PROTOCOL_JSON_SCAN_H

#include "base/buffer.h"

enum {
    JSON_MAX_DEPTH = 64,
};

typedef struct JsonFault {
    const char *reason;
    size_t offset;
    bool too_deep; /* the text may be JSON, but nests deeper than is allowed */
} JsonFault;

/* Whether `text` is exactly one value by RFC 8259, in well-formed UTF-8. Everything below needs a value that passed
 * this check and has no space around it, or a part of one. */
bool json_check(Span text, JsonFault *fault);

/* The same, for a limit on nesting that is at most JSON_MAX_DEPTH. */
bool json_check_to_depth(Span text, size_t max_depth, JsonFault *fault);

typedef enum JsonType {
    JSON_ABSENT,
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonType;

JsonType json_type(Span value);

typedef struct JsonCursor {
    const char *next;
    const char *end;
} JsonCursor;

/* Starts a walk over an array or an object. Anything else counts as empty. */
JsonCursor json_enter(Span container);
bool json_next_element(JsonCursor *cursor, Span *value);

/* The key is a JSON string like any other, with its quotes. */
bool json_next_member(JsonCursor *cursor, Span *key, Span *value);

#endif
