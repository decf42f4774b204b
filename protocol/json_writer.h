/* Writes JSON straight into a Buffer, with no tree in between. A lack of memory is then that of the Buffer, which the
 * library can survive: a tree from cJSON would silently lack the member.
 *
 * `name` is that of a member, and needs no escapes. It is NULL for an element, a whole text or the value after a key.
 */
#ifndef PROTOCOL_JSON_WRITER_H
#define PROTOCOL_JSON_WRITER_H

#include "base/buffer.h"

#include <stdint.h>

void json_open_object(Buffer *out, const char *name);
void json_close_object(Buffer *out);
void json_open_array(Buffer *out, const char *name);
void json_close_array(Buffer *out);

/* These take any bytes, and make them well-formed UTF-8. The first writes nothing for NULL, and the last frees `text`.
 */
void json_write_text(Buffer *out, const char *name, const char *text);
void json_write_text_or_null(Buffer *out, const char *name, const char *text);
void json_write_span(Buffer *out, const char *name, Span text);
void json_write_buffer(Buffer *out, const char *name, Buffer *text);

/* For a name that may hold any bytes. */
void json_write_key(Buffer *out, Span key);

void json_write_bool(Buffer *out, const char *name, bool value);
void json_write_count(Buffer *out, const char *name, uint64_t count);
void json_write_number(Buffer *out, const char *name, double number);
void json_write_base64(Buffer *out, const char *name, Span bytes);

/* `json` is a value already. */
void json_write_raw(Buffer *out, const char *name, Span json);

#endif
