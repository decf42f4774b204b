/* What C11 has no words for. */
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define VPRINTF_LIKE(format_index) __attribute__((format(printf, format_index, 0)))
#define NOT_INLINED __attribute__((noinline)) /* for a slow path, so that the fast one need save no registers */
#else
#define PRINTF_LIKE(format_index)
#define VPRINTF_LIKE(format_index)
#define NOT_INLINED
#endif

#endif
