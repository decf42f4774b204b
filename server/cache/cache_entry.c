#include "server/cache/cache_entry.h"

#include "protocol/rpc.h"

#include <string.h>

static const char magic[] = "spvopt1 ";

enum {
    CHECKSUM_AT = sizeof magic - 1,
    KEY_AT = CHECKSUM_AT + DIGEST_LENGTH,
    MODULE_DIGEST_AT = KEY_AT + DIGEST_LENGTH,
    ANSWER_AT = MODULE_DIGEST_AT + DIGEST_LENGTH,
};

void cache_entry_encode(Buffer *out, const CacheEntry *entry)
{
    size_t size = ANSWER_AT + entry->printed.size;
    char *bytes = buffer_reserve(out, size);
    if (!bytes)
        return;
    memcpy(bytes, magic, CHECKSUM_AT);
    memcpy(bytes + KEY_AT, entry->key.hex, DIGEST_LENGTH);
    memcpy(bytes + MODULE_DIGEST_AT, entry->module_digest.hex, DIGEST_LENGTH);
    memcpy(bytes + ANSWER_AT, entry->printed.data, entry->printed.size);
    Digest checksum = digest_of((Span){bytes + KEY_AT, size - KEY_AT});
    memcpy(bytes + CHECKSUM_AT, checksum.hex, DIGEST_LENGTH);
    out->size += size;
}

static Digest digest_at(Span bytes, size_t offset)
{
    Digest digest = {0};
    memcpy(digest.hex, bytes.data + offset, DIGEST_LENGTH);
    return digest;
}

static bool is_result_of_optimize(Span printed)
{
    Span body = printed_answer_body(printed);
    JsonFault fault;
    if (printed_answer_is_error(printed) || json_type(body) != JSON_OBJECT || body.data[body.size - 1] != '}' ||
        memchr(body.data, '\n', body.size) || !json_check(body, &fault))
        return false;
    Span code_hash = json_member(body, "codeHash");
    return json_type(code_hash) == JSON_STRING && code_hash.size == DIGEST_LENGTH + 2 &&
           json_type(json_member(body, "diagnostics")) == JSON_ARRAY &&
           json_type(json_member(body, "module")) == JSON_STRING && !json_member(body, "cached").data;
}

bool cache_entry_decode(Span bytes, CacheEntry *entry)
{
    if (bytes.size < ANSWER_AT || !span_starts_with(bytes, magic))
        return false;
    Digest stated = digest_at(bytes, CHECKSUM_AT);
    Digest actual = digest_of(span_after(bytes, KEY_AT));
    *entry = (CacheEntry){digest_at(bytes, KEY_AT), digest_at(bytes, MODULE_DIGEST_AT), span_after(bytes, ANSWER_AT)};
    return digests_equal(&stated, &actual) && is_result_of_optimize(entry->printed);
}
