/* What C11 has no words for. */
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_STYLE gnu_printf /* plain "printf" would mean that of msvcrt.dll */
#else
#define PRINTF_STYLE printf
#endif

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(PRINTF_STYLE, format_index, (format_index) + 1)))
#define VPRINTF_LIKE(format_index) __attribute__((format(PRINTF_STYLE, format_index, 0)))
#define NOT_INLINED __attribute__((noinline)) /* for a slow path, so that the fast one need save no registers */
#else
#define PRINTF_LIKE(format_index)
#define VPRINTF_LIKE(format_index)
#define NOT_INLINED
#endif

#endif
