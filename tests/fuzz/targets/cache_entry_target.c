/* What a shared cache may hand a daemon. No mutation gets a checksum right, so the input is also tried as the answer
 * inside a sound entry. */
#include "server/cache/cache_entry.h"
#include "tests/fuzz/targets/mutators.h"

#include <string.h>

/* The daemon puts an accepted answer in a reply as it is, with one more member. */
static void check_reply(Span printed)
{
    Buffer reply = {0};
    rpc_begin_reply(&reply, span_of("1"));
    buffer_append(&reply, (Span){printed.data, printed.size - 1});
    buffer_append_text(&reply, ",\"cached\":true}}");
    JsonFault fault;
    EXPECT(json_check(buffer_span(&reply), &fault));
    EXPECT(!memchr(reply.data, '\n', reply.size));
    EXPECT(span_equals(json_member(json_member(buffer_span(&reply), "result"), "cached"), "true"));
    buffer_free(&reply);
}

static void run(Span input)
{
    CacheEntry read;
    if (cache_entry_decode(input, &read))
        check_reply(read.printed);

    CacheEntry entry = {digest_of(span_of("key")), digest_of(span_of("module")), input};
    Buffer bytes = {0};
    cache_entry_encode(&bytes, &entry);
    if (cache_entry_decode(buffer_span(&bytes), &read)) {
        EXPECT(digests_equal(&read.key, &entry.key) && digests_equal(&read.module_digest, &entry.module_digest));
        EXPECT(spans_equal(read.printed, input));
        check_reply(read.printed);
    }

    Random random = {input.size};
    EXPECT(!cache_entry_decode((Span){bytes.data, random_below(&random, bytes.size)}, &read));
    bytes.data[random_below(&random, bytes.size)] ^= 1;
    EXPECT(!cache_entry_decode(buffer_span(&bytes), &read));
    buffer_free(&bytes);
}

const Target cache_entry_target = {"cache-entry", run, mutate_json, .blind_percent = 40};
