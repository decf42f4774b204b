/* `spvopt symbolize`: finds the debug twins of a shipped module in a folder, and prints what each says of some places.
 */
#ifndef CLIENTS_SYMBOLS_SYMBOLIZE_H
#define CLIENTS_SYMBOLS_SYMBOLIZE_H

#include "base/flags/command_line.h"

extern const Command symbolize_command;

#endif
