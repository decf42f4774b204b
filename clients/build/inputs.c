#include "clients/build/inputs.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/text_lines.h"
#include "clients/build/cache.h"
#include "clients/compile/lexer.h"
#include "opt/optimize.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Its length goes first, so that no two lists of fields give the same bytes. */
static void add_bytes(Buffer *fields, Span bytes)
{
    uint64_t size = bytes.data ? bytes.size : UINT64_MAX;
    buffer_append(fields, (Span){(const char *)&size, sizeof size});
    buffer_append(fields, bytes);
}

static void add_text(Buffer *fields, const char *text)
{
    add_bytes(fields, text ? span_of(text) : (Span){0});
}

static void add_path(Buffer *fields, const Manifest *manifest, const char *path)
{
    const char *relative = path_within(path, manifest->folder);
    add_text(fields, relative ? relative : path);
}

/* `manifest` is NULL unless they are paths. */
static void add_list(Buffer *fields, const StringList *list, const Manifest *manifest)
{
    for (size_t i = 0; i < list->count; i++) {
        if (manifest)
            add_path(fields, manifest, list->strings[i]);
        else
            add_text(fields, list->strings[i]);
    }
    add_text(fields, NULL);
}

static Buffer begin_key(const char *kind)
{
    Buffer fields = {0};
    add_text(&fields, BUILD_CACHE_VERSION);
    add_text(&fields, kind);
    return fields;
}

static Digest end_key(Buffer *fields)
{
    if (fields->failed)
        out_of_memory();
    Digest key = digest_of(buffer_span(fields));
    buffer_free(fields);
    return key;
}

SourceSet *source_set_collect(const Manifest *manifest, const Compiler *compiler, const ManifestShader *shader,
                              bool has_own_folders)
{
    SourceSet *set = allocate(sizeof *set);
    StringList folders = shader_include_folders(compiler, shader);
    sources_collect(&set->sources, shader->path, &folders, NULL);
    string_list_free(&folders);
    set->sources.may_be_incomplete |= has_own_folders && set->sources.lacks_an_include;
    Buffer fields = begin_key("sources");
    for (const SourceFile *file = set->sources.files; file < set->sources.files + set->sources.count; file++) {
        if (file->exists) {
            add_path(&fields, manifest, file->path);
            add_text(&fields, digest_of(buffer_span(&file->text)).hex);
        }
    }
    set->digest = end_key(&fields);
    set->audience = sources_audience(&set->sources);
    return source_set_share(set);
}

SourceSet *source_set_share(SourceSet *set)
{
    set->user_count++;
    return set;
}

void source_set_release(SourceSet *set)
{
    if (set && --set->user_count == 0) {
        sources_free(&set->sources);
        free(set);
    }
}

bool shaders_share_sources(const ManifestShader *a, const ManifestShader *b)
{
    const StringList *folders = &a->compile.include_folders;
    bool are_equal =
        strcmp(a->path, b->path) == 0 &&
        strcmp(language_of(a->compile.language, a->path), language_of(b->compile.language, b->path)) == 0 &&
        folders->count == b->compile.include_folders.count;
    for (size_t i = 0; are_equal && i < folders->count; i++)
        are_equal = strcmp(folders->strings[i], b->compile.include_folders.strings[i]) == 0;
    return are_equal;
}

/* A file that was saved just before it was read may change again within one tick, so its stamp is not enough. */
static bool is_current(const SourceFile *file)
{
    if (file_has_changed(file->path, &file->stamp))
        return false;
    Buffer text = {0};
    bool is_same = !file->exists || !file->stamp.is_racy ||
                   (read_file(file->path, &text) == 0 && spans_equal(buffer_span(&text), buffer_span(&file->text)));
    buffer_free(&text);
    return is_same;
}

bool source_set_is_current(const SourceSet *set)
{
    for (size_t i = 0; i < set->sources.count; i++) {
        if (!is_current(&set->sources.files[i]))
            return false;
    }
    return true;
}

ShaderKeys shader_keys(const Manifest *manifest, const Compiler *compiler, const char *compiler_identity,
                       const ManifestShader *shader, const SourceSet *set)
{
    const CompileOptions *options = &shader->compile;
    Buffer compiling = begin_key("compiling");
    add_text(&compiling, compiler_identity);
    add_text(&compiling, set->digest.hex);
    add_list(&compiling, &compiler->defines, NULL);
    add_list(&compiling, &compiler->include_folders, manifest);
    add_list(&compiling, &options->include_folders, manifest);
    add_list(&compiling, &options->flags, NULL);
    const char *texts[] = {
        options->entry_point,
        options->stage,
        options->language,
        options->shader_model,
        options->target_env,
        options->omits_debug_info ? "plain" : "debug",
        /* The user's own rules are about this checkout's paths, and would not match another's. */
        shader->options.source_prefix_map ? manifest->folder : NULL,
        /* DXC leaves the text of includes out of the debug info if their paths are not ASCII. */
        strcmp(language_of(options->language, shader->path), "hlsl") == 0 && !span_is_ascii(span_of(manifest->folder))
            ? manifest->folder
            : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        add_text(&compiling, texts[i]);

    Buffer optimizing = begin_key("optimizing");
    add_text(&optimizing, optimizer_build_id());
    optimize_params_print(&optimizing, OPERATION_OPTIMIZE, span_of(""), &shader->options, &(RequestTerms){0});
    return (ShaderKeys){end_key(&compiling), end_key(&optimizing)};
}

Digest compile_key(const ShaderKeys *keys, const Variant *variant)
{
    Buffer fields = begin_key("compile");
    add_text(&fields, keys->compiling.hex);
    CompileOptions options = variant_compile_options(variant);
    add_list(&fields, &options.defines, NULL);
    string_list_free(&options.defines);
    return end_key(&fields);
}

/* A backslash at a line's end may stand in the middle of a name. */
static bool splices_a_word(Span text)
{
    for (size_t i = 1; i + 2 < text.size; i++) {
        if (text.data[i] != '\\' || isspace((uint8_t)text.data[i - 1]))
            continue;
        size_t next = i + 1 + (text.data[i + 1] == '\r');
        next += text.data[next] == '\n';
        if (next > i + 1 && next < text.size && !isspace((uint8_t)text.data[next]))
            return true;
    }
    return false;
}

static bool mentions(Span text, Span name)
{
    return find_word(text, name).data || find_word(text, span_of("##")).data || splices_a_word(text);
}

static bool any_value_mentions(const StringList *defines, Span name)
{
    for (size_t i = 0; i < defines->count; i++) {
        if (mentions(span_of(defines->strings[i] + strcspn(defines->strings[i], "=")), name))
            return true;
    }
    return false;
}

/* A macro that nothing spells can do nothing, unless tokens are pasted or a script of the user's looks at it. */
static bool may_matter(Span name, const Compiler *compiler, const Sources *sources, const StringList *defines)
{
    bool is_spelt = compiler->kind == COMPILER_TEMPLATE || sources->may_be_incomplete ||
                    any_value_mentions(defines, name) || any_value_mentions(&compiler->defines, name);
    for (size_t i = 0; !is_spelt && i < sources->count; i++)
        is_spelt = mentions(buffer_span(&sources->files[i].text), name);
    return is_spelt;
}

void append_used_macros(Buffer *out, const Compiler *compiler, const SourceSet *set, const Variant *variant)
{
    CompileOptions options = variant_compile_options(variant);
    buffer_printf(out, "#error not preprocessed\n"); /* which no preprocessor's output can hold */
    for (size_t i = 0; i < options.defines.count; i++) {
        const char *define = options.defines.strings[i];
        if (may_matter((Span){define, strcspn(define, "=")}, compiler, &set->sources, &options.defines))
            buffer_printf(out, "%s\n", define);
    }
    string_list_free(&options.defines);
    if (out->failed)
        out_of_memory();
}

/* The file of `#line 1 "file"`, or NULL. The caller frees it. */
static char *file_of_directive(Span line)
{
    if (!span_starts_with(line, "#line ") || line.data[line.size - 1] != '"')
        return NULL;
    span_take_until(&line, '"');
    return line.size > 0 ? copy_span((Span){line.data, line.size - 1}) : NULL;
}

static void add_unlisted_file(Buffer *fields, const SourceSet *set, const char *name, StringList *unlisted)
{
    char *path = path_canonical(name);
    Buffer text = {0};
    if (!sources_find(&set->sources, path) && string_list_find(unlisted, path) == unlisted->count &&
        !path_is_special(path) && read_file(path, &text) == 0) {
        add_text(fields, digest_of(buffer_span(&text)).hex);
        string_list_add(unlisted, copy_string(path));
    }
    buffer_free(&text);
    free(path);
}

Digest text_key(const Manifest *manifest, const ShaderKeys *keys, const SourceSet *set, Span text, StringList *unlisted)
{
    Buffer fields = begin_key("text");
    add_text(&fields, keys->compiling.hex);
    while (text.size > 0) {
        Span line = text_take_line(&text);
        char *file = file_of_directive(span_trim(line));
        add_bytes(&fields, file ? span_take_until(&line, '"') : line);
        if (file)
            add_path(&fields, manifest, file);
        /* Debug info holds its comments and columns, which the preprocessed text does not. */
        if (file && set->sources.may_be_incomplete)
            add_unlisted_file(&fields, set, file, unlisted);
        free(file);
    }
    return end_key(&fields);
}

Digest result_key(const ShaderKeys *keys, const Digest *module_key, const Variant *variant)
{
    Buffer fields = begin_key("result");
    add_text(&fields, module_key->hex);
    add_text(&fields, keys->optimizing.hex);
    char *spec_constants = variant_spec_constants(variant);
    add_text(&fields, spec_constants);
    free(spec_constants);
    return end_key(&fields);
}
