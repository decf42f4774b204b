/* The files that the editor has open, and the folders that it works in. */
#ifndef CLIENTS_LSP_DOCUMENTS_H
#define CLIENTS_LSP_DOCUMENTS_H

#include "base/linked_list.h"
#include "clients/compile/compiler.h"
#include "clients/compile/sources.h"

typedef struct Document {
    ListNode link;
    char *uri; /* as the editor spells it */
    char *entry;
    char *canonical;
    char *text;
    double version;
} Document;

/* All zeroes is empty. */
typedef struct Documents {
    LinkedList open;
    StringList roots; /* canonical */
} Documents;

/* Gives the one that is open already, if any. NULL if the URI is not a file's. */
Document *documents_open(Documents *documents, const char *uri);
void document_close(Document *document);
void documents_free(Documents *documents);

/* These give NULL if it is not open. */
Document *document_by_uri(const Documents *documents, const char *uri);
Document *document_by_path(const Documents *documents, const char *canonical);

/* The innermost root that holds the path, or NULL. */
const char *root_of(const Documents *documents, const char *path);

/* What a shader is published as: its path in the innermost root that holds it, or else its file's name. */
const char *published_name(const Documents *documents, const char *shader);

/* Adds the paths of up to `most` saved shaders that are or include the file. It looks under the roots, and under
 * the file's own folder if that is in none. */
void find_includers(const Documents *documents, const Compiler *compiler, const Document *included, size_t most,
                    StringList *found);

#endif
