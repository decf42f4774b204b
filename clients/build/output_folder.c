#include "clients/build/output_folder.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/file_stamp.h"
#include "base/io/files.h"
#include "base/os/file_lock.h"
#include "base/os/path_syntax.h"
#include "clients/output/messages.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    JOURNAL_MODE = 0666,
    HEXADECIMAL = 16,
};

typedef struct WantedFile {
    IndexEntry entry;
    ListNode link;
    char *path;
    Digest hash;
    FileStamp stamp; /* when it was known to have that hash */
} WantedFile;

char *depfile_beside(const char *index)
{
    return format_string("%.*s.d", (int)(strlen(index) - strlen(".json")), index);
}

static bool has_contents(const char *path, Span contents)
{
    Buffer present = {0};
    bool is_equal = file_size(path) == contents.size && read_file(path, &present) == 0 &&
                    spans_equal(buffer_span(&present), contents);
    buffer_free(&present);
    return is_equal;
}

int update_file(const char *path, Span contents, Audience audience)
{
    if (has_contents(path, contents))
        return 0;
    int status = write_file_and_folders(path, contents, audience);
    return status < 0 ? status : 1;
}

bool file_has_hash(const char *path, const char *hash)
{
    Buffer contents = {0};
    bool has_it = !path_is_special(path) && read_file(path, &contents) == 0 &&
                  strcmp(digest_of(buffer_span(&contents)).hex, hash) == 0;
    buffer_free(&contents);
    return has_it;
}

static Digest key_of(const char *path)
{
    char *lower = os_fold_path(copy_string(path));
    for (char *byte = lower; *byte; byte++)
        *byte = (char)tolower((unsigned char)*byte);
    Digest key = digest_of(span_of(lower));
    free(lower);
    return key;
}

bool output_folder_wants(const OutputFolder *folder, const char *path, const char **alias)
{
    Digest key = key_of(path);
    for (const WantedFile *file = index_find(&folder->by_path, &key); file; file = index_find_next(&file->entry)) {
        if (strcmp(file->path, path) == 0)
            return true;
        if (alias)
            *alias = file->path;
    }
    return false;
}

static void want(OutputFolder *folder, const char *path, const char *hash, FileStamp stamp)
{
    WantedFile *file = allocate(sizeof *file);
    *file = (WantedFile){.entry.key = key_of(path), .path = copy_string(path), .stamp = stamp};
    memcpy(file->hash.hex, hash, DIGEST_LENGTH);
    folder->wanted_bytes += stamp.size;
    index_add(&folder->by_path, &file->entry, file);
    linked_list_append(&folder->files, &file->link, file);
}

bool output_folder_holds(const OutputFolder *folder, const char *name)
{
    char *path = path_join(folder->path, name);
    char *target = path_canonical(path);
    bool is_inside = path_within(target, folder->canonical) != NULL;
    free(target);
    free(path);
    return is_inside;
}

static bool check_inside(const OutputFolder *folder, const char *name, Problem *problem)
{
    return output_folder_holds(folder, name) ||
           refuse(problem, "cannot write %s/%s: a link leads out of the output folder", folder->path, name);
}

static bool write_journaled(OutputFolder *folder, const char *path, Span contents, const Digest *hash,
                            Audience audience, Problem *problem)
{
    char *whole = path_join(folder->path, path);
    int status = 0;
    if (!has_contents(whole, contents)) {
        char *line = format_string("%s %s\n", hash->hex, path);
        status = file_write_all(folder->journal, span_of(line));
        status = status < 0 ? status : write_file_and_folders(whole, contents, audience);
        folder->written_count += status == 0;
        free(line);
    }
    if (status == 0)
        want(folder, path, hash->hex, file_stamp(whole));
    free(whole);
    return status == 0 || refuse(problem, "cannot write %s/%s: %s", folder->path, path, uv_strerror(status));
}

/* The lock is held throughout, so that no variant can count on a shared file whose writing then fails. */
bool output_folder_put(OutputFolder *folder, const char *path, Span contents, const Digest *hash, Audience audience,
                       Problem *problem)
{
    uv_mutex_lock(&folder->lock);
    bool is_there =
        output_folder_wants(folder, path, NULL) ||
        (check_inside(folder, path, problem) && write_journaled(folder, path, contents, hash, audience, problem));
    uv_mutex_unlock(&folder->lock);
    return is_there;
}

static FileStamp *previous_stamp(const OutputFolder *folder, const ListedFile *file)
{
    return &folder->previous_stamps[file - folder->previous.files];
}

static bool is_intact(const OutputFolder *folder, const ListedFile *file)
{
    char *path = path_join(folder->path, file->path);
    bool is_as_listed =
        folder->is_untouched || (previous_stamp(folder, file)->size == file->bytes && file_has_hash(path, file->hash));
    free(path);
    return is_as_listed;
}

bool output_folder_keep(OutputFolder *folder, const VariantRecord *record)
{
    const char *paths[] = {record->module, record->twin, record->layout};
    const ListedFile *files[COUNT_OF(paths)] = {0};
    bool are_intact = record->module != NULL;
    uv_mutex_lock(&folder->lock);
    for (size_t i = 0; are_intact && i < COUNT_OF(paths); i++) {
        if (paths[i] && !output_folder_wants(folder, paths[i], NULL)) {
            files[i] = index_file(&folder->previous, paths[i]);
            are_intact = files[i] && is_intact(folder, files[i]);
        }
    }
    for (size_t i = 0; are_intact && i < COUNT_OF(paths); i++) {
        if (files[i])
            want(folder, files[i]->path, files[i]->hash, *previous_stamp(folder, files[i]));
    }
    uv_mutex_unlock(&folder->lock);
    return are_intact;
}

/* A seal is a sum over files, so their order does not matter. */
static uint64_t seal_of(const char *path, const char *hash, const FileStamp *stamp)
{
    char *text = format_string("%s %s %" PRIu64 " %" PRIu64 " %" PRId64, path, hash, stamp->inode, stamp->size,
                               stamp->changed_ns);
    Digest digest = digest_of(span_of(text));
    free(text);
    digest.hex[2 * sizeof(uint64_t)] = '\0';
    return strtoull(digest.hex, NULL, HEXADECIMAL);
}

static void write_seal(const OutputFolder *folder)
{
    uint64_t seal = 0;
    for_each_listed(const WantedFile, file, &folder->files, link)
        seal += seal_of(file->path, file->hash.hex, &file->stamp);
    if (folder->seal_path)
        update_file(folder->seal_path, (Span){(const char *)&seal, sizeof seal}, (Audience){0});
}

static void check_seal(OutputFolder *folder)
{
    uint64_t seal = 0;
    const BuildIndex *index = &folder->previous;
    folder->previous_stamps = allocate((index->file_count + 1) * sizeof(FileStamp));
    for (const ListedFile *file = index->files; file < index->files + index->file_count; file++) {
        char *path = path_join(folder->path, file->path);
        *previous_stamp(folder, file) = file_stamp(path);
        seal += seal_of(file->path, file->hash, previous_stamp(folder, file));
        free(path);
    }
    folder->is_untouched =
        folder->seal_path && has_contents(folder->seal_path, (Span){(const char *)&seal, sizeof seal});
}

bool output_folder_write_index(OutputFolder *folder, VariantRecord *records, size_t count, Audience audience,
                               Problem *problem)
{
    BuildIndex index = {folder->manifest, records, count,
                        .files = allocate((folder->files.length + 1) * sizeof(ListedFile))};
    for_each_listed(const WantedFile, file, &folder->files, link)
        index.files[index.file_count++] = (ListedFile){file->path, file->hash.hex, (size_t)file->stamp.size};
    sort_listed_files(index.files, index.file_count);
    Buffer text = {0};
    index_write(&text, &index);
    char *path = path_join(folder->path, folder->index_name);
    int status = text.failed ? UV_ENOMEM : update_file(path, buffer_span(&text), audience);
    if (status < 0)
        refuse(problem, "cannot write %s: %s", path, uv_strerror(status));
    free(path);
    buffer_free(&text);
    free(index.files);
    write_seal(folder);
    return status >= 0;
}

static bool take_turn(OutputFolder *folder, Problem *problem)
{
    char *path = path_join(folder->path, JOURNAL_NAME);
    int status = path_is_folder(folder->path) ? 0 : make_parent_folders(path);
    folder->journal =
        status < 0 ? status : file_open(path, UV_FS_O_RDWR | UV_FS_O_APPEND | UV_FS_O_CREAT, JOURNAL_MODE);
    free(path);
    if (folder->journal < 0)
        return refuse(problem, "cannot write in %s: %s", folder->path, uv_strerror(folder->journal));
    status = os_lock_file(folder->journal, false);
    if (status == UV_EAGAIN) {
        print_line("waiting for another build in %s", folder->path);
        status = os_lock_file(folder->journal, true);
    }
    return status == 0 || refuse(problem, "cannot lock %s: %s", folder->path, uv_strerror(status));
}

/* One that has gone was moved or renamed, and this is its heir. */
static bool check_manifest(const OutputFolder *folder, const char *manifest, Problem *problem)
{
    if (!folder->previous.manifest || strcmp(folder->previous.manifest, folder->manifest) == 0)
        return true;
    char *joined = path_join(folder->path, folder->previous.manifest);
    char *other = path_resolved(os_is_absolute(folder->previous.manifest) ? folder->previous.manifest : joined);
    char *own = path_canonical(manifest);
    bool is_free =
        !other || strcmp(other, own) == 0 ||
        refuse(problem,
               "%s holds the outputs of %s, which this build would remove; choose another folder, or delete %s there",
               folder->path, other, folder->index_name);
    free(own);
    free(other);
    free(joined);
    return is_free;
}

static bool read_previous(OutputFolder *folder, Problem *problem)
{
    char *path = path_join(folder->path, folder->index_name);
    Buffer text = {0};
    int status = read_file(path, &text);
    IndexReading reading = status == 0 ? index_read(buffer_span(&text), &folder->previous) : INDEX_READ;
    bool is_ours = false;
    if (status < 0 && status != UV_ENOENT)
        refuse(problem, "cannot read %s: %s", path, uv_strerror(status));
    else if (reading == INDEX_FOREIGN)
        refuse(problem, "%s is not an index of spvopt's, and would be overwritten; choose another folder", path);
    else if (reading == INDEX_NEWER)
        refuse(problem, "%s is from a later version of spvopt; use that, or choose another folder", path);
    else
        is_ours = true;
    check_seal(folder);
    buffer_free(&text);
    free(path);
    return is_ours;
}

bool output_folder_open(OutputFolder *folder, const char *path, Shard shard, const char *manifest,
                        const char *memo_folder, Problem *problem)
{
    *folder = (OutputFolder){.path = path, .canonical = path_canonical(path), .shard = shard, .journal = UV_EBADF};
    if (uv_mutex_init(&folder->lock) < 0)
        out_of_memory();
    folder->index_name =
        shard.count > 1 ? format_string("index-%zu-of-%zu.json", shard.number, shard.count) : copy_string("index.json");
    char *end = path_canonical(manifest);
    folder->manifest = path_relative(folder->canonical, end);
    free(end);
    char *index = path_join(folder->canonical, folder->index_name);
    folder->seal_path = memo_folder ? path_join(memo_folder, digest_of(span_of(index)).hex) : NULL;
    free(index);
    char *depfile = depfile_beside(folder->index_name);
    bool are_inside = check_inside(folder, JOURNAL_NAME, problem) &&
                      check_inside(folder, folder->index_name, problem) && check_inside(folder, depfile, problem);
    free(depfile);
    return are_inside && take_turn(folder, problem) && read_previous(folder, problem) &&
           check_manifest(folder, manifest, problem);
}

void output_folder_close(OutputFolder *folder)
{
    if (folder->journal >= 0)
        file_close(folder->journal, 0);
    for_each_listed(WantedFile, file, &folder->files, link) {
        linked_list_remove(&file->link);
        index_remove(&folder->by_path, &file->entry);
        free(file->path);
        free(file);
    }
    uv_mutex_destroy(&folder->lock);
    index_free(&folder->previous);
    free(folder->previous_stamps);
    free(folder->seal_path);
    free(folder->canonical);
    free(folder->manifest);
    free(folder->index_name);
}
