#include "clients/manifest/manifest.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "base/io/text_lines.h"
#include "base/name_pattern.h"
#include "base/utf8.h"
#include "clients/manifest/names.h"
#include "clients/manifest/patterns.h"
#include "clients/manifest/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A shader, and what is needed of it only while loading. */
typedef struct DraftShader {
    ManifestShader shader;
    const char *entry; /* for its variants' names, or NULL */
    const Combination *combinations;
    Span json;
} DraftShader;

typedef struct Loader {
    ManifestReader reader;
    ManifestLevel top;
    Buffer drafts;
    size_t unexcluded_count;
} Loader;

static void add_draft(Loader *loader, DraftShader draft)
{
    Manifest *manifest = loader->reader.manifest;
    draft.shader.compile.target_env = draft.shader.options.target_env;
    manifest->variant_count += draft.shader.variant_count;
    manifest->shader_count++;
    buffer_append(&loader->drafts, (Span){(const char *)&draft, sizeof draft});
    require_memory(loader->drafts.failed ? NULL : loader->drafts.data);
}

/* `draft` has what the element's sources share. */
static bool add_source(Loader *loader, const ManifestLevel *own, Span entries, const char *source, DraftShader draft)
{
    ManifestReader *reader = &loader->reader;
    ManifestShader *shader = &draft.shader;
    shader->source = manifest_keep(reader, copy_string(source));
    shader->path = manifest_keep(reader, manifest_path(reader->manifest, source));
    shader->name = manifest_keep(reader, shader_name(shader->name ? shader->name : source));
    if (!read_compile_options(reader, &loader->top, own, shader->path, &shader->compile))
        return false;
    if (!entries.data)
        add_draft(loader, draft);
    Span name;
    Span stage;
    for (JsonCursor members = json_enter(entries); json_next_member(&members, &name, &stage);) {
        if (!read_entry_point(reader, name, stage, shader->path, &shader->compile))
            return false;
        draft.entry = shader->compile.entry_point;
        add_draft(loader, draft);
    }
    return true;
}

static bool is_given_by_flag(const ManifestReader *reader, const char *macro)
{
    const OptionOverrides *overrides = reader->request->overrides;
    for (size_t i = 0; overrides && i < overrides->defines.count; i++) {
        const char *define = overrides->defines.strings[i];
        if (span_equals((Span){define, strcspn(define, "=(")}, macro))
            return true;
    }
    return false;
}

/* -D replaces a macro that all variants share. On an axis, it would make their names lie. */
static bool yield_to_flags(ManifestReader *reader, Span json, ManifestShader *shader)
{
    for (const Axis *axis = shader->axes; axis < shader->axes + shader->axis_count; axis++) {
        if (!axis->is_spec_constant && is_given_by_flag(reader, axis->name))
            return refuse_at(reader, json, "this shader's variants differ in %s, so -D cannot define it", axis->name);
    }
    Assignment *kept = manifest_allocate(reader, shader->define_count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < shader->define_count; i++) {
        if (shader->defines[i].is_spec_constant || !is_given_by_flag(reader, shader->defines[i].name))
            kept[count++] = shader->defines[i];
    }
    shader->defines = kept;
    shader->define_count = count;
    return true;
}

static bool add_sources(Loader *loader, const ManifestLevel *own, const StringList *sources)
{
    ManifestReader *reader = &loader->reader;
    Span entries = own->entries.data || own->entry.data ? own->entries : loader->top.entries;
    if (own->entries.data && own->entry.data)
        return refuse_at(reader, own->entry, "a shader has either \"entry\" or \"entries\"");
    if (entries.data && !expect_object(reader, entries, "\"entries\", which gives each entry point its stage,"))
        return false;
    size_t entry_count = !entries.data;
    Span unused;
    for (JsonCursor members = json_enter(entries); json_next_member(&members, &unused, &unused);)
        entry_count++;
    if (entry_count == 0)
        return refuse_at(reader, entries, "\"entries\" is empty");

    Permutations permutations;
    if (!read_permutations(reader, &loader->top, own, sources->count * entry_count, &loader->unexcluded_count,
                           &permutations))
        return false;
    DraftShader draft = {{.defines = permutations.defines,
                          .define_count = permutations.define_count,
                          .axes = permutations.axes,
                          .axis_count = permutations.axis_count,
                          .variant_count = permutations.count},
                         .combinations = permutations.combinations,
                         .json = own->whole};
    Span name = json_member(own->whole, "name");
    draft.shader.name = name.data ? read_path(reader, name, "name") : NULL;
    bool is_valid = (!name.data || draft.shader.name) && yield_to_flags(reader, own->whole, &draft.shader) &&
                    read_options(reader, &loader->top, own, &draft.shader.options);
    for (size_t i = 0; is_valid && i < sources->count; i++)
        is_valid = add_source(loader, own, entries, sources->strings[i], draft);
    return is_valid;
}

static bool read_shader(Loader *loader, Span object)
{
    static const char *const names[] = {"source", "skip", "name", "variants", NULL};
    ManifestLevel own;
    StringList sources = {0};
    bool is_valid = read_level(&loader->reader, object, "a shader", names, &own) &&
                    find_sources(&loader->reader, object, &sources) && add_sources(loader, &own, &sources);
    string_list_free(&sources);
    return is_valid;
}

/* Windows and macOS would store two names that differ only in case as one file. */
static int compare_without_case(const char *a, const char *b)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    return tolower((unsigned char)*a) - tolower((unsigned char)*b);
}

static int compare_names(const void *left, const void *right)
{
    const Variant *a = *(const Variant *const *)left;
    const Variant *b = *(const Variant *const *)right;
    int order = compare_without_case(a->name, b->name);
    return order != 0 ? order : (a > b) - (a < b);
}

static Span json_of(const Loader *loader, const Variant *variant)
{
    return ((const DraftShader *)loader->drafts.data)[variant->shader - loader->reader.manifest->shaders].json;
}

static bool check_names(Loader *loader)
{
    ManifestReader *reader = &loader->reader;
    size_t count = reader->manifest->variant_count;
    const Variant **sorted = allocate((count + 1) * sizeof(Variant *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &reader->manifest->variants[i];
    qsort(sorted, count, sizeof(Variant *), compare_names);
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < count; i++) {
        const char *name = sorted[i]->name;
        if (!*name || strlen(name) > MAX_NAME_BYTES)
            is_valid = refuse_at(reader, json_of(loader, sorted[i]), "a name must have 1 to %d bytes", MAX_NAME_BYTES);
        else if (i > 0 && compare_without_case(sorted[i - 1]->name, name) == 0)
            is_valid = refuse_at(reader, json_of(loader, sorted[i]),
                                 "two variants would be called %s%s; give one a \"name\", or \"skip\" its source", name,
                                 strcmp(sorted[i - 1]->name, name) != 0 ? ", but for case" : "");
    }
    free(sorted);
    return is_valid;
}

static void list_variants(Loader *loader)
{
    ManifestReader *reader = &loader->reader;
    Manifest *manifest = reader->manifest;
    ManifestShader *shaders = manifest_allocate(reader, manifest->shader_count, sizeof *shaders);
    Variant *variants = manifest_allocate(reader, manifest->variant_count, sizeof *variants);
    manifest->shaders = shaders;
    manifest->variants = variants;
    for (size_t i = 0; i < manifest->shader_count; i++) {
        const DraftShader *draft = (const DraftShader *)loader->drafts.data + i;
        shaders[i] = draft->shader;
        shaders[i].variants = variants;
        for (size_t j = 0; j < draft->shader.variant_count; j++) {
            const char *name = manifest_keep(reader, variant_name(&shaders[i], draft->entry, &draft->combinations[j]));
            *variants++ = (Variant){&shaders[i], name, draft->combinations[j].values};
        }
    }
}

static bool read_manifest(Loader *loader)
{
    static const char *const names[] = {"shaders", "$schema", NULL};
    ManifestReader *reader = &loader->reader;
    Span text = reader->text;
    JsonFault fault;
    if (!json_check(text, &fault))
        return refuse_at(reader, span_after(text, fault.offset), "this is not JSON: %s", fault.reason);
    Span object = span_trim(text);
    if (!read_level(reader, object, "a manifest", names, &loader->top))
        return false;
    Span shaders = json_member(object, "shaders");
    if (!shaders.data)
        return refuse_at(reader, object, "a manifest needs \"shaders\", such as [{\"source\": \"*.frag\"}]");
    if (!expect_array(reader, shaders, "\"shaders\""))
        return false;
    Span shader;
    for (JsonCursor elements = json_enter(shaders); json_next_element(&elements, &shader);) {
        if (!read_shader(loader, shader))
            return false;
    }
    list_variants(loader);
    return check_names(loader);
}

/* An output could replace a module that is in its folder. */
static bool check_outputs_spare_inputs(const Manifest *manifest, const char *output_folder, Problem *problem)
{
    char *folder = path_canonical(output_folder);
    bool is_safe = true;
    for (size_t i = 0; is_safe && i < manifest->shader_count; i++) {
        const ManifestShader *shader = &manifest->shaders[i];
        char *path = path_ends_with(shader->path, ".spv") ? path_canonical(shader->path) : NULL;
        is_safe = !path || !path_within(path, folder) ||
                  refuse(problem, "%s is an input, and may not be in the output folder", shader->source);
        free(path);
    }
    free(folder);
    return is_safe;
}

bool manifest_load(Manifest *manifest, const ManifestRequest *request, Problem *problem)
{
    *manifest = (Manifest){0};
    Buffer contents = {0};
    bool is_read = path_is_special(request->path) ? refuse(problem, "the manifest %s is not a file", request->path)
                                                  : text_lines_read(request->path, "manifest", &contents, problem);
    Span text = manifest->text = region_take(&manifest->memory, &contents);
    if (!is_read)
        return false;
    require_memory((void *)text.data);

    char *absolute = path_absolute(request->path);
    char *folder = path_folder(absolute);
    manifest->folder = string_list_add(&manifest->strings, path_canonical(folder));
    free(folder);
    free(absolute);

    size_t mark = span_starts_with(text, UTF8_BYTE_ORDER_MARK) ? strlen(UTF8_BYTE_ORDER_MARK) : 0;
    Loader loader = {.reader = {request, manifest, span_after(text, mark), problem}};
    bool is_valid = read_manifest(&loader) &&
                    (!request->output_folder || check_outputs_spare_inputs(manifest, request->output_folder, problem));
    buffer_free(&loader.drafts);
    if (!is_valid)
        manifest->shader_count = manifest->variant_count = 0;
    return is_valid;
}

void manifest_free(Manifest *manifest)
{
    string_list_free(&manifest->searched_folders);
    string_list_free(&manifest->strings);
    region_free(&manifest->memory);
    *manifest = (Manifest){0};
}
