#include "clients/build/prune.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/file_stamp.h"
#include "base/io/files.h"
#include "base/io/tree.h"

#include <stdlib.h>
#include <string.h>

/* The indexes of other shards of this manifest, or of its whole build. */
typedef struct OtherIndexes {
    const OutputFolder *folder;
    StringList paths;
    Buffer indexes;
} OtherIndexes;

static const BuildIndex *other_index(const OtherIndexes *others, size_t number)
{
    return (const BuildIndex *)others->indexes.data + number;
}

static bool is_top(void *others, const char *path)
{
    return path == ((OtherIndexes *)others)->folder->path;
}

static void read_if_index(void *context, const char *path)
{
    OtherIndexes *others = context;
    const char *name = path_last_part(path);
    if (!has_prefix(name, "index") || !path_ends_with(name, ".json") || strcmp(name, others->folder->index_name) == 0)
        return;
    /* A copy under another name is the user's, perhaps a baseline. */
    char *pattern = copy_string(name);
    size_t length = 0;
    for (const char *byte = name; *byte; byte++) {
        if (!strchr("0123456789", *byte))
            pattern[length++] = *byte;
    }
    bool is_named_so = strcmp(name, "index.json") == 0 || span_equals((Span){pattern, length}, "index--of-.json");
    free(pattern);
    Buffer text = {0};
    BuildIndex index = {0};
    if (is_named_so && !path_is_special(path) && read_file(path, &text) == 0 &&
        index_read(buffer_span(&text), &index) == INDEX_READ) {
        buffer_append(&others->indexes, (Span){(const char *)&index, sizeof index});
        require_memory(others->indexes.failed ? NULL : others->indexes.data);
        string_list_add(&others->paths, copy_string(path));
    }
    buffer_free(&text);
}

static OtherIndexes read_other_indexes(const OutputFolder *folder)
{
    OtherIndexes others = {.folder = folder};
    visit_tree(folder->path, &(TreeVisitor){&others, is_top, .visit_file = read_if_index});
    return others;
}

static void other_indexes_free(OtherIndexes *others)
{
    for (size_t i = 0; i < others->paths.count; i++)
        index_free((BuildIndex *)other_index(others, i));
    buffer_free(&others->indexes);
    string_list_free(&others->paths);
}

static void note_unwanted(const OutputFolder *folder, const BuildIndex *index)
{
    Buffer lines = {0};
    for (const ListedFile *file = index->files; file < index->files + index->file_count; file++) {
        if (!output_folder_wants(folder, file->path, NULL))
            buffer_printf(&lines, "%s %s\n", file->hash, file->path);
    }
    if (lines.size > 0)
        file_write_all(folder->journal, buffer_span(&lines));
    buffer_free(&lines);
}

/* A whole build has all that shards of its manifest had, and takes their place. */
void note_unwanted_outputs(OutputFolder *folder)
{
    note_unwanted(folder, &folder->previous);
    OtherIndexes others = folder->shard.count == 1 ? read_other_indexes(folder) : (OtherIndexes){0};
    for (size_t i = 0; i < others.paths.count; i++) {
        const BuildIndex *index = other_index(&others, i);
        if (index->manifest && strcmp(index->manifest, folder->manifest) == 0) {
            note_unwanted(folder, index);
            char *depfile = depfile_beside(others.paths.strings[i]);
            os_remove_file(depfile);
            os_remove_file(others.paths.strings[i]);
            free(depfile);
        }
    }
    other_indexes_free(&others);
}

/* Where names ignore case, a file that was renamed in that way is still the same one. */
static bool is_wanted(const OutputFolder *folder, const char *name, const char *path)
{
    const char *alias = NULL;
    if (output_folder_wants(folder, name, &alias))
        return true;
    char *other = alias ? path_join(folder->path, alias) : NULL;
    bool is_same = other && file_stamp(other).inode == file_stamp(path).inode;
    free(other);
    return is_same;
}

static bool is_listed(const OtherIndexes *others, const char *name)
{
    for (size_t i = 0; i < others->paths.count; i++) {
        if (index_file(other_index(others, i), name))
            return true;
    }
    return false;
}

static void remove_empty_folders(const OutputFolder *folder, const char *name)
{
    char *path = path_join(folder->path, name);
    char *inside = path + strlen(path) - strlen(name);
    for (char *slash; (slash = strrchr(inside, '/'));) {
        *slash = '\0';
        if (os_remove_folder(path) < 0)
            break;
    }
    free(path);
}

static void remove_if_abandoned(void *context, const char *path)
{
    (void)context;
    if (is_abandoned_temporary(path))
        os_remove_file(path);
}

/* Returns false if the file should go and cannot. */
static bool prune_file(OutputFolder *folder, const OtherIndexes *others, Span line)
{
    char *hash = copy_span(span_take_until(&line, ' '));
    char *name = copy_span(line);
    char *path = path_join(folder->path, name);
    bool is_settled = true;
    if (is_inner_path(name) && !is_wanted(folder, name, path) && !is_listed(others, name) &&
        output_folder_holds(folder, name) && file_has_hash(path, hash)) {
        is_settled = os_remove_file(path) == 0;
        folder->removed_count += is_settled;
        remove_empty_folders(folder, name);
    }
    free(path);
    free(name);
    free(hash);
    return is_settled;
}

/* On Windows, neither a descriptor that appends nor libuv's O_TRUNC may shorten a file that is there. */
static void empty_journal(const char *path)
{
    uv_file journal = file_open(path, UV_FS_O_WRONLY, 0);
    if (journal < 0)
        return;
    uv_fs_t request;
    file_close(journal, fs_finish(&request, uv_fs_ftruncate(NULL, &request, journal, 0, NULL)));
}

void prune_outputs(OutputFolder *folder)
{
    char *path = path_join(folder->path, JOURNAL_NAME);
    Buffer journal = {0};
    if (read_file(path, &journal) == 0 && journal.size > 0) {
        visit_tree(folder->path, &(TreeVisitor){.visit_file = remove_if_abandoned, .visits_hidden = true});
        OtherIndexes others = read_other_indexes(folder);
        bool is_settled = true;
        for (Span lines = buffer_span(&journal); lines.size > 0;)
            is_settled &= prune_file(folder, &others, span_take_until(&lines, '\n'));
        other_indexes_free(&others);
        if (is_settled)
            empty_journal(path);
    }
    buffer_free(&journal);
    free(path);
}
