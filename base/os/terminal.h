/* How much room a terminal has, and how much text takes. */
#ifndef BASE_OS_TERMINAL_H
#define BASE_OS_TERMINAL_H

#include <uv.h>

/* The width of the terminal behind `file`, or 0 if there is none. */
size_t os_terminal_width(uv_file file);

/* The cells that a terminal gives to a printable character, whatever the user's locale is. */
size_t os_character_width(uint32_t code_point);

#endif
