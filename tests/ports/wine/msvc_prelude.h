/* Goes before each source when clang stands in for MSVC. MinGW's headers need GCC's extensions, so they are read first.
 * From then on the compiler does not call itself GCC, and any use of an extension is an error.
 *
 * LEVEL is 0 for the optimizer, 1 for what may use libuv, and 2 for base/os/windows. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#if LEVEL >= 1
#include "base/os/windows/prelude.h"

#include <hiredis/hiredis.h>
#endif

#if LEVEL >= 2
#include <aclapi.h>
#include <bcrypt.h>
#include <io.h>
#include <sddl.h>
#include <shellapi.h>
#include <tlhelp32.h>
#endif

#undef __GNUC__
#undef __MINGW32__
#undef strcasecmp
#undef strncasecmp
#pragma GCC poison strcasecmp strncasecmp strndup
#pragma GCC poison __attribute__ __typeof__ __int128 __builtin_clz __builtin_clzll __builtin_ctz __builtin_ctzll
#pragma GCC poison __builtin_popcount __builtin_popcountll __builtin_expect __builtin_prefetch __builtin_unreachable
#pragma GCC poison __builtin_add_overflow __builtin_mul_overflow __builtin_bswap32
