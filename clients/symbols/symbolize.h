/* `spvopt symbolize`: finds the debug twins of a shipped module in a folder, and prints what each says of some places.
 */
#ifndef CLIENTS_SYMBOLS_SYMBOLIZE_H
#define CLIENTS_SYMBOLS_SYMBOLIZE_H

#include "clients/output/exit_status.h"

/* `argv` starts with the word "symbolize". */
ExitStatus symbolize_command(int argc, char **argv);

#endif
