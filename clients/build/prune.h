/* Removes what earlier builds wrote and no variant has any more. A file goes only if an index or the journal lists it,
 * and it still has the contents listed there. */
#ifndef CLIENTS_BUILD_PRUNE_H
#define CLIENTS_BUILD_PRUNE_H

#include "clients/build/output_folder.h"

/* Before the new index is written. Moves to the journal what that will forget, so that a kill cannot. */
void note_unwanted_outputs(OutputFolder *folder);

/* After it is written, so that no index ever lists a file that has gone. */
void prune_outputs(OutputFolder *folder);

#endif
