#include "clients/warm/glslang_includer.h"

#include "base/allocate.h"
#include "base/io/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct Included {
    GlslangIncluded for_c;
    CxxIncluded for_cxx;
    char *path;
    Buffer storage;
} Included;

static char *folder_in_text(const char *path)
{
    size_t end = strlen(path);
    while (end > 0 && path[end - 1] != '/' && path[end - 1] != '\\')
        end--;
    return end > 0 ? copy_span((Span){path, end - 1}) : copy_string(".");
}

static const JobFile *find_job_file(const HelperJob *job, const char *path)
{
    for (size_t i = 0; i < job->file_count; i++) {
        if (span_equals(job->files[i].path, path) || span_equals(job->files[i].canonical, path))
            return &job->files[i];
    }
    return NULL;
}

/* From the job if it has the file, and otherwise read into `storage`. Absent if there is no such file. */
static Span job_file_text(const HelperJob *job, const char *path, Buffer *storage)
{
    const JobFile *file = find_job_file(job, path);
    if (!file) {
        char *canonical = path_canonical(path);
        file = find_job_file(job, canonical);
        free(canonical);
    }
    if (file)
        return file->text;
    if (path_is_special(path) || read_file(path, storage) < 0)
        return (Span){0};
    return storage->size > 0 ? buffer_span(storage) : span_of("");
}

/* The path goes into messages and debug info, so it is put together as the program does, with nothing tidied. */
static Included *try_folder(GlslangIncluder *includer, const char *folder, const char *name)
{
    char *path = format_string("%s/%s", folder, name);
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    Buffer storage = {0};
    Span text = job_file_text(includer->job, path, &storage);
    if (!text.data) {
        buffer_free(&storage);
        free(path);
        return NULL;
    }
    string_list_add(&includer->chain, folder_in_text(path));
    Included *included = allocate(sizeof *included);
    *included = (Included){.for_c = {path, text.data, text.size},
                           .for_cxx = {{.data = path, .size = strlen(path)}, text.data, text.size, included},
                           .path = path,
                           .storage = storage};
    return included;
}

static Included *find(GlslangIncluder *includer, const char *name, const char *from, size_t depth, bool is_quoted)
{
    /* The outermost is taken anew each time, since #line may rename the shader. */
    StringList *chain = &includer->chain;
    while (chain->count > (depth > 1 ? depth : 0))
        free(chain->strings[--chain->count]);
    if (chain->count == 0)
        string_list_add(chain, folder_in_text(from));

    Included *included = NULL;
    for (size_t i = chain->count; is_quoted && !included && i-- > 0;)
        included = try_folder(includer, chain->strings[i], name);
    const StringList *folders = includer->include_folders;
    for (size_t i = 0; (is_quoted || includer->finds_bracketed) && !included && i < folders->count; i++)
        included = try_folder(includer, folders->strings[i], name);
    return included;
}

static void release(Included *included)
{
    if (!included)
        return;
    buffer_free(&included->storage);
    free(included->path);
    free(included);
}

static CxxIncluded *find_bracketed_for_cxx(void *includer, const char *name, const char *from, size_t depth)
{
    Included *included = find(includer, name, from, depth, false);
    return included ? &included->for_cxx : NULL;
}

static CxxIncluded *find_quoted_for_cxx(void *includer, const char *name, const char *from, size_t depth)
{
    Included *included = find(includer, name, from, depth, true);
    return included ? &included->for_cxx : NULL;
}

static void release_for_cxx(void *includer, CxxIncluded *included)
{
    (void)includer;
    release(included ? included->owner : NULL);
}

static GlslangIncluded *find_bracketed_for_c(void *includer, const char *name, const char *from, size_t depth)
{
    return (GlslangIncluded *)find(includer, name, from, depth, false);
}

static GlslangIncluded *find_quoted_for_c(void *includer, const char *name, const char *from, size_t depth)
{
    return (GlslangIncluded *)find(includer, name, from, depth, true);
}

static int release_for_c(void *includer, GlslangIncluded *included)
{
    (void)includer;
    release((Included *)included);
    return 0;
}

const CxxIncluderMethods glslang_includer_methods = {find_bracketed_for_cxx, find_quoted_for_cxx, release_for_cxx};
const GlslangCallbacks glslang_includer_callbacks = {find_bracketed_for_c, find_quoted_for_c, release_for_c};
