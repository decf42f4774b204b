#include "clients/symbols/twins.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/sha256.h"

#include <stdlib.h>
#include <string.h>

enum {
    HASH_LENGTH = HASH_TEXT_SIZE - 1,
};

static const char module_suffix[] = ".spv";
static const char twin_suffix[] = ".dbg.spv";

bool is_twin_name(const char *name)
{
    return path_ends_with(name, twin_suffix);
}

char *twin_path_beside(const char *output)
{
    size_t length = strlen(output) - (path_ends_with(output, module_suffix) ? strlen(module_suffix) : 0);
    return format_string("%.*s%s", (int)length, output, twin_suffix);
}

char *twin_path_in_symbols(const char *folder, const char *code_hash, Span twin)
{
    char debug_hash[HASH_TEXT_SIZE];
    sha256_hex(twin, debug_hash);
    char *name = format_string("%s-%s%s", code_hash, debug_hash, twin_suffix);
    char *path = path_join(folder, name);
    free(name);
    return path;
}

bool twin_name_rules_out(const char *name, const char *code_hash)
{
    static const char digits[] = "0123456789abcdef";
    bool has_hashes = strspn(name, digits) == HASH_LENGTH && name[HASH_LENGTH] == '-' &&
                      strspn(name + HASH_LENGTH + 1, digits) == HASH_LENGTH;
    return has_hashes && !has_prefix(name, code_hash);
}

bool twin_mentions(Span twin, const char *code_hash)
{
    for (const char *start; twin.size > 0 && (start = memchr(twin.data, *code_hash, twin.size));) {
        twin = span_after(twin, (size_t)(start - twin.data));
        if (span_starts_with(twin, code_hash))
            return true;
        twin = span_after(twin, 1);
    }
    return false;
}
