#include "clients/lsp/documents.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "clients/lsp/positions.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SEARCHED_FOLDERS = 5000, /* the root may be a whole home folder, and the editor is waiting */
};

Document *document_by_uri(const Documents *documents, const char *uri)
{
    return linked_list_find(&documents->open, offsetof(Document, uri), uri);
}

Document *document_by_path(const Documents *documents, const char *canonical)
{
    return linked_list_find(&documents->open, offsetof(Document, canonical), canonical);
}

Document *documents_open(Documents *documents, const char *uri)
{
    Document *document = document_by_uri(documents, uri);
    char *path = document ? NULL : uri_to_path(uri);
    if (!path)
        return document;
    document = allocate(sizeof *document);
    *document = (Document){
        .uri = copy_string(uri), .entry = path_entry(path), .canonical = path_canonical(path), .text = copy_string("")};
    free(path);
    linked_list_prepend(&documents->open, &document->link, document);
    return document;
}

void document_close(Document *document)
{
    linked_list_remove(&document->link);
    free(document->uri);
    free(document->entry);
    free(document->canonical);
    free(document->text);
    free(document);
}

void documents_free(Documents *documents)
{
    for_each_listed(Document, document, &documents->open, link)
        document_close(document);
    string_list_free(&documents->roots);
}

const char *root_of(const Documents *documents, const char *path)
{
    const char *innermost = NULL;
    for (size_t i = 0; i < documents->roots.count; i++) {
        const char *root = documents->roots.strings[i];
        if (path_within(path, root) && (!innermost || strlen(root) > strlen(innermost)))
            innermost = root;
    }
    return innermost;
}

const char *published_name(const Documents *documents, const char *shader)
{
    const char *root = root_of(documents, shader);
    return root ? path_within(shader, root) : path_last_part(shader);
}

typedef struct IncluderSearch {
    const Compiler *compiler;
    const char *included;
    size_t most;
    size_t folder_count;
    StringList *found;
} IncluderSearch;

static bool enter_folder(void *context, const char *path)
{
    (void)path;
    IncluderSearch *search = context;
    return search->found->count < search->most && search->folder_count++ < MOST_SEARCHED_FOLDERS;
}

static void visit_file(void *context, const char *path)
{
    IncluderSearch *search = context;
    if (search->found->count == search->most || string_list_find(search->found, path) < search->found->count ||
        !compiler_takes(search->compiler, path, (Span){0}))
        return;
    Sources sources = {0};
    sources_collect(&sources, path, &search->compiler->include_folders, NULL);
    if (sources_find(&sources, search->included))
        string_list_add(search->found, copy_string(path));
    sources_free(&sources);
}

void find_includers(const Documents *documents, const Compiler *compiler, const Document *included, size_t most,
                    StringList *found)
{
    IncluderSearch search = {compiler, included->canonical, most, 0, found};
    TreeVisitor visitor = {&search, enter_folder, .visit_file = visit_file};
    for (size_t i = 0; i < documents->roots.count; i++)
        visit_tree(documents->roots.strings[i], &visitor);
    if (!root_of(documents, included->entry)) {
        char *folder = path_folder(included->entry);
        visit_tree(folder, &visitor);
        free(folder);
    }
}
