/* The build puts this before every source that may use libuv. uv.h brings in windows.h, some of whose macros have the
 * names of our constants. Met after a constant, one would change its value without a word. Met first, any that is not
 * removed here makes the constant's definition an error. */
#ifndef BASE_OS_WINDOWS_PRELUDE_H
#define BASE_OS_WINDOWS_PRELUDE_H

#include <uv.h>

#undef SEVERITY_ERROR
#undef far
#undef interface
#undef near
#undef small

#endif
