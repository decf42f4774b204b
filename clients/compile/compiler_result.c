/* Undoes what the way of compiling leaves in a result. */
#include "clients/compile/compilation.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

CompilerResult compiler_result_copy(const CompilerResult *compiled)
{
    CompilerResult copy = *compiled;
    copy.module = (Buffer){0};
    buffer_append(&copy.module, buffer_span(&compiled->module));
    if (copy.module.failed)
        out_of_memory();
    copy.diagnostics = diagnostics_copy(&compiled->diagnostics);
    copy.milliseconds = 0;
    copy.folder = compiled->folder ? copy_string(compiled->folder) : NULL;
    return copy;
}

void compiler_result_free(CompilerResult *compiled)
{
    buffer_free(&compiled->module);
    diagnostics_free(&compiled->diagnostics);
    free(compiled->folder);
    compiled->folder = NULL;
}

char *compiled_prefix_map(const CompilerResult *compiled, const char *rules)
{
    if (!compiled->folder)
        return rules ? copy_string(rules) : NULL;
    return format_string("%s%s%s/" COMPILED_MODULE_NAME "=" COMPILED_MODULE_NAME, rules ? rules : "", rules ? "\n" : "",
                         compiled->folder);
}

/* In a module, glslang 12 turns up to three bytes after one that is not ASCII into 0xFF. A diagnostic has U+FFFD for
 * each byte that is spoilt. */
static bool is_garbled_from(const char *name, const char *path)
{
    for (; *name && *path; path++) {
        bool is_replaced = has_prefix(name, UTF8_REPLACEMENT_CHARACTER);
        if (!is_replaced && *name != *path && *name != '\xFF')
            return false;
        name += is_replaced ? strlen(UTF8_REPLACEMENT_CHARACTER) : 1;
    }
    return !*name && !*path;
}

char *compiled_source_path(const char *name, const Sources *sources, const CompilerResult *compiled)
{
    /* After a #line without a name, glslang gives the number of a string. */
    if (!name[strspn(name, "0123456789")])
        return copy_string(sources->files[0].canonical);
    char *mirror = compiled->folder ? path_join(compiled->folder, MIRROR_NAME) : NULL;
    const char *mirrored = mirror ? path_within(name, mirror) : NULL;
    char *path = mirrored ? os_path_from_mirror(mirrored) : copy_string(name);
    char *canonical = NULL;
    for (size_t i = 0; !canonical && i < sources->count; i++) {
        if (sources->files[i].exists && is_garbled_from(path, sources->files[i].path))
            canonical = copy_string(sources->files[i].canonical);
    }
    canonical = canonical ? canonical : path_canonical(path);
    free(path);
    free(mirror);
    return canonical;
}
