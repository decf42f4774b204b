#include "clients/warm/library.h"

#include "base/io/files.h"
#include "base/os/process.h"

#include <string.h>

static bool is_binary_that_names(const char *program, const char *stem)
{
    Buffer bytes = {0};
    bool is_binary = !is_script(program) && read_file(program, &bytes) == 0;
    bool is_named = false;
    for (size_t i = 0; is_binary && !is_named && i < bytes.size; i++)
        is_named = bytes.data[i] == *stem && span_starts_with(span_after(buffer_span(&bytes), i), stem);
    buffer_free(&bytes);
    return is_named;
}

bool open_library(const Installation *installation, const char *stem, uv_lib_t *library)
{
    const char *found = NULL;
    for (size_t i = 0; i < installation->libraries.count; i++) {
        const char *path = installation->libraries.strings[i];
        if (!has_prefix(library_stem(path), stem))
            continue;
        /* With two versions side by side, only the system's loader knows which one the program gets. */
        if (found)
            return false;
        found = path;
    }
    return found && is_binary_that_names(installation->program, stem) && os_load_library_file(found, library);
}

bool find_functions(uv_lib_t *library, const LibraryFunction *functions, size_t count, void *pointers)
{
    for (size_t i = 0; i < count; i++) {
        void *address = NULL;
        if (uv_dlsym(library, functions[i].symbol, &address) != 0)
            return false;
        memcpy((char *)pointers + functions[i].offset, &address, sizeof address);
    }
    return true;
}
