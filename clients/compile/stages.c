#include "clients/compile/stages.h"

#include "base/io/paths.h"
#include "base/macros.h"
#include "base/span.h"

#include <string.h>

static const ShaderStage stages[] = {
    {"vert", "vs", "vertex"},
    {"frag", "ps", "fragment"},
    {"comp", "cs", "compute"},
    {"geom", "gs", "geometry"},
    {"tesc", "hs", "hull"},
    {"tese", "ds", "domain"},
    {"mesh", "ms", "mesh"},
    {"task", "as", "amplification"},
    {"rgen", LIBRARY_PROFILE, "raygeneration"},
    {"rint", LIBRARY_PROFILE, "intersection"},
    {"rahit", LIBRARY_PROFILE, "anyhit"},
    {"rchit", LIBRARY_PROFILE, "closesthit"},
    {"rmiss", LIBRARY_PROFILE, "miss"},
    {"rcall", LIBRARY_PROFILE, "callable"},
};

const ShaderStage *stage_named(const char *name)
{
    for (const ShaderStage *stage = stages; stage < stages + COUNT_OF(stages); stage++) {
        if (strcmp(stage->name, name) == 0)
            return stage;
    }
    return NULL;
}

static bool ends_with_tag(Span name, const char *separators, Span tag)
{
    return name.size > tag.size && strchr(separators, name.data[name.size - tag.size - 1]) &&
           memcmp(name.data + name.size - tag.size, tag.data, tag.size) == 0;
}

const ShaderStage *stage_of(const char *path)
{
    Span name = span_of(path_last_part(path));
    bool is_hlsl = path_ends_with(path, ".hlsl");
    if (is_hlsl || path_ends_with(path, ".glsl") || path_ends_with(path, ".slang"))
        name.size = (size_t)(strrchr(name.data, '.') - name.data);
    for (const ShaderStage *stage = stages; stage < stages + COUNT_OF(stages); stage++) {
        if (ends_with_tag(name, ".", span_of(stage->name)) ||
            (is_hlsl && strlen(stage->profile) == 2 && ends_with_tag(name, "._", span_of(stage->profile))))
            return stage;
    }
    return NULL;
}
