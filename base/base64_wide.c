#include "base/base64_wide.h"

#if defined(__x86_64__) && defined(__GNUC__)

#include <immintrin.h>

#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif

/* glibc knows already. The builtin asks the processor again at each start, which is slow in a virtual machine. */
#ifdef CPU_FEATURE_ACTIVE
#define HAS_AVX2 CPU_FEATURE_ACTIVE(AVX2)
#else
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#endif

#define WITH_AVX2 __attribute__((target("avx2")))

enum {
    STEP = 8,             /* groups, one in each 32-bit lane */
    HALF_STEP_BYTES = 12, /* shuffles stay within half a register, so bytes move as two halves */
    REACH = 10,           /* the groups that a step touches, since the second half is moved as 16 bytes too */
};

/* `amount` where a byte is above `limit`, and otherwise 0. */
WITH_AVX2 static __m256i where_above(__m256i bytes, char limit, int amount)
{
    return _mm256_and_si256(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(limit)), _mm256_set1_epi8((char)amount));
}

/* The alphabet is five runs, and each adds its distance from the one before. */
WITH_AVX2 static __m256i digits_to_characters(__m256i digits)
{
    __m256i text = _mm256_add_epi8(digits, _mm256_set1_epi8('A'));
    text = _mm256_add_epi8(text, where_above(digits, 25, 'a' - 'Z' - 1));
    text = _mm256_add_epi8(text, where_above(digits, 51, '0' - 'z' - 1));
    text = _mm256_add_epi8(text, where_above(digits, 61, '+' - '9' - 1));
    return _mm256_add_epi8(text, where_above(digits, 62, '/' - '+' - 1));
}

/* Right for the alphabet alone. */
WITH_AVX2 static __m256i characters_to_digits(__m256i text)
{
    __m256i digits = _mm256_add_epi8(text, _mm256_set1_epi8(62 - '+'));
    digits = _mm256_add_epi8(digits, where_above(text, '+', (63 - '/') - (62 - '+')));
    digits = _mm256_add_epi8(digits, where_above(text, '/', (52 - '0') - (63 - '/')));
    digits = _mm256_add_epi8(digits, where_above(text, '9', (0 - 'A') - (52 - '0')));
    digits = _mm256_add_epi8(digits, where_above(text, 'Z', (26 - 'a') - (0 - 'A')));
    return _mm256_and_si256(digits, _mm256_set1_epi8(63));
}

WITH_AVX2 static __m256i keep_digit(__m256i lanes, int place)
{
    return _mm256_and_si256(lanes, _mm256_set1_epi32(63 << 8 * place));
}

WITH_AVX2 static size_t encode(char *out, const uint8_t *in, size_t groups)
{
    const __m256i to_lanes =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1));
    size_t done = 0;
    for (; groups - done >= REACH; done += STEP) {
        const uint8_t *bytes = in + 3 * done;
        __m256i halves = _mm256_loadu2_m128i((const void *)(bytes + HALF_STEP_BYTES), (const void *)bytes);
        __m256i lanes = _mm256_shuffle_epi8(halves, to_lanes);
        __m256i front = _mm256_or_si256(_mm256_srli_epi32(lanes, 18), keep_digit(_mm256_srli_epi32(lanes, 4), 1));
        __m256i back =
            _mm256_or_si256(keep_digit(_mm256_slli_epi32(lanes, 10), 2), keep_digit(_mm256_slli_epi32(lanes, 24), 3));
        _mm256_storeu_si256((void *)(out + 4 * done), digits_to_characters(_mm256_or_si256(front, back)));
    }
    return done;
}

WITH_AVX2 static size_t decode(uint8_t *out, const uint8_t *in, size_t groups)
{
    const __m256i from_lanes =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    size_t done = 0;
    for (; groups - done >= REACH; done += STEP) {
        __m256i text = _mm256_loadu_si256((const void *)(in + 4 * done));
        __m256i digits = characters_to_digits(text);
        /* Only a character of the alphabet comes back as itself. */
        if (_mm256_movemask_epi8(_mm256_cmpeq_epi8(digits_to_characters(digits), text)) != -1)
            break;
        __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 6 | 1 << 8));
        __m256i lanes = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 12 | 1 << 16));
        __m256i halves = _mm256_shuffle_epi8(lanes, from_lanes);
        _mm_storeu_si128((void *)(out + 3 * done), _mm256_castsi256_si128(halves));
        _mm_storeu_si128((void *)(out + 3 * done + HALF_STEP_BYTES), _mm256_extracti128_si256(halves, 1));
    }
    return done;
}

size_t base64_encode_wide(char *out, const uint8_t *in, size_t groups)
{
    return HAS_AVX2 ? encode(out, in, groups) : 0;
}

size_t base64_decode_wide(uint8_t *out, const uint8_t *in, size_t groups)
{
    return HAS_AVX2 ? decode(out, in, groups) : 0;
}

#else

size_t base64_encode_wide(char *out, const uint8_t *in, size_t groups)
{
    (void)out, (void)in, (void)groups;
    return 0;
}

size_t base64_decode_wide(uint8_t *out, const uint8_t *in, size_t groups)
{
    (void)out, (void)in, (void)groups;
    return 0;
}

#endif
