#include "opt/spec_names.h"

#include "base/spelling.h"
#include "opt/fold/spec_values.h"
#include "spirv/ir/decorations.h"
#include "spirv/job/text.h"

typedef struct Resolver {
    Module *module;
    const DebugInfo *debug;
    Insts named;
    Table by_name;
} Resolver;

static void index_names(Resolver *resolver)
{
    Arena *arena = resolver->module->arena;
    for_each_global(global, resolver->module) {
        const char *name = debug_name(resolver->debug, global);
        if (!name || !find_decoration(global, SpvDecorationSpecId))
            continue;
        vec_push(arena, resolver->named, global);
        table_add(arena, &resolver->by_name, hash_text(name), resolver->named.count);
    }
}

/* In decimal, or NULL. */
static const char *id_of_name(const Resolver *resolver, const char *name)
{
    Probe probe = table_probe(hash_text(name));
    for (uint32_t place; resolver->named.count > 0 && (place = table_next(&resolver->by_name, &probe));) {
        const Inst *spec = resolver->named.items[place - 1];
        if (strcmp(debug_name(resolver->debug, spec), name) == 0)
            return arena_format(resolver->module->arena, "%u",
                                decoration_value(find_decoration(spec, SpvDecorationSpecId)));
    }
    return NULL;
}

static void warn_of_unknown(const Resolver *resolver, const char *name, bool suggests)
{
    Suggestion suggestion = {.typed = span_of(name)};
    for (uint32_t i = 0; suggests && i < resolver->named.count; i++)
        suggestion_consider(&suggestion, span_of(debug_name(resolver->debug, resolver->named.items[i])));
    job_warn(resolver->module->job, "unknown-spec-id", NO_WORD_OFFSET, "the module has no spec constant named %.80s%s",
             name, suggestion_question(&suggestion, resolver->named.count ? "" : ", nor any other that has a name"));
}

static void append_item(Arena *arena, Text *text, const char *key, Span value)
{
    text_append(arena, text, ",", text->count ? 1 : 0);
    text_append(arena, text, key, strlen(key));
    text_append(arena, text, "=", 1);
    text_append(arena, text, value.data, value.size);
}

static const char *resolve(const Resolver *resolver, const char *given)
{
    if (!spec_values_have_names(given))
        return given;
    Arena *arena = resolver->module->arena;
    Text resolved = {0};
    bool has_warned = false;
    for (Span rest = span_of(given); rest.size > 0;) {
        Span spelled = span_take_until(&rest, '='), value = span_take_until(&rest, ',');
        const char *key = memcpy(arena_alloc(arena, spelled.size + 1), spelled.data, spelled.size);
        const char *id = spec_values_have_names(key) ? id_of_name(resolver, key) : key;
        if (id) {
            append_item(arena, &resolved, id, value);
        } else {
            warn_of_unknown(resolver, key, !has_warned);
            has_warned = true;
        }
    }
    return text_string(resolved);
}

const Options *resolve_spec_names(Module *module, const DebugInfo *debug, const Options *options)
{
    if (!spec_values_have_names(options->spec_constants) && !spec_values_have_names(options->spec_defaults))
        return options;
    Resolver resolver = {.module = module, .debug = debug};
    index_names(&resolver);
    Options *resolved = arena_copy(module->arena, options, sizeof *options);
    resolved->spec_constants = resolve(&resolver, options->spec_constants);
    resolved->spec_defaults = resolve(&resolver, options->spec_defaults);
    return resolved;
}
