/* What becomes of the file that is where a job's debug twin goes. */
#ifndef CLIENTS_SYMBOLS_OLD_TWIN_H
#define CLIENTS_SYMBOLS_OLD_TWIN_H

#include "opt/context/options.h"
#include "protocol/rpc.h"

/* Takes the twin out of a good answer if writing it to `path` would lose debug info. If the file that then stays does
 * not fit the new module, the answer says so, and is an error if the options make `missing-twin` one. */
void spare_old_twin(const char *path, const Options *options, Answer *answer);

#endif
