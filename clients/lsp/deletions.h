/* Tells subscribers when the file behind a published name has gone. The folder watch cannot: it follows only what is
 * open in the editor, and a shader may be deleted long after it was closed. */
#ifndef CLIENTS_LSP_DELETIONS_H
#define CLIENTS_LSP_DELETIONS_H

#include "clients/compile/publisher.h"
#include "clients/lsp/manifests.h"

typedef struct Deletions {
    Publisher *publisher;
    Manifests *manifests;
    uv_timer_t timer;
    LinkedList files;
} Deletions;

void deletions_begin(Deletions *deletions, uv_loop_t *loop, Publisher *publisher, Manifests *manifests);
void deletions_close(Deletions *deletions);

/* Call it whenever the file at `path` is published. `name` is the one that it has outside a manifest. A manifest is
 * read again, and then forgets the variants that it has lost. */
void deletions_follow(Deletions *deletions, const char *name, const char *path);

#endif
