#include "clients/manifest/settings.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "base/spelling.h"
#include "clients/flags/flag_file.h"
#include "clients/manifest/patterns.h"
#include "opt/optimize.h"
#include "protocol/optimize_params.h"

#include <stdlib.h>
#include <string.h>

static bool expect_option(ManifestReader *reader, Span key)
{
    Suggestion suggestion = {.typed = {key.data + 1, key.size - 2}};
    for (size_t i = 0; option_at(i); i++) {
        if (json_string_equals(key, option_at(i)->parameter))
            return true;
        suggestion_consider(&suggestion, span_of(option_at(i)->parameter));
    }
    return refuse_at(reader, key, "there is no option %.*s%s", json_quoted_length(key), key.data,
                     suggestion_question(&suggestion, ""));
}

/* The options are a request's parameters. Each is read as a request of its own, so that a mistake has a line. */
static bool apply_options(ManifestReader *reader, Span object, Options *options)
{
    if (object.data && !expect_object(reader, object, "\"options\""))
        return false;
    Problem *problem = reader->problem;
    Span key;
    Span value;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &value);) {
        if (!expect_option(reader, key))
            return false;
        char *request = format_string("{%.*s:%.*s}", (int)key.size, key.data, (int)value.size, value.data);
        bool is_valid =
            params_read(span_of(request), OPERATION_OPTIMIZE, options, NULL, 0, &reader->manifest->strings, problem);
        free(request);
        if (!is_valid)
            return place_problem(reader, key);
    }
    return !object.data || optimizer_check_options(options, problem->text, sizeof problem->text) ||
           place_problem(reader, object);
}

/* In a list the last item wins, so the command line's are added at the end. */
static void override(ManifestReader *reader, const OptionInfo *option, const Options *overrides, Options *options)
{
    if (option->kind == OPTION_BOOLEAN) {
        option_set_boolean(options, option, true);
    } else if (option->kind == OPTION_LIMIT) {
        option_set_limit(options, option, option_get_limit(overrides, option).value);
    } else {
        Span text = option_get_text(overrides, option);
        bool is_list = option->kind == OPTION_VALUES || option->kind == OPTION_LINES;
        const char *earlier = is_list ? option_get_text(options, option).data : NULL;
        const char *separator = option->kind == OPTION_LINES ? "\n" : ",";
        option_set_text(
            options, option,
            manifest_keep(reader, earlier ? format_string("%s%s%s", earlier, separator, text.data) : copy_span(text)));
    }
}

bool read_options(ManifestReader *reader, const ManifestLevel *top, const ManifestLevel *own, Options *options)
{
    *options = (Options){.pipeline = "O"};
    if (!apply_options(reader, top->options, options) || !apply_options(reader, own->options, options))
        return false;
    const Options *overrides = &reader->request->overrides->options;
    for (size_t i = 0; option_at(i); i++) {
        if (option_is_set(overrides, option_at(i)))
            override(reader, option_at(i), overrides, options);
    }
    if (reader->request->overrides->has_debug_info)
        options->debug_info = overrides->debug_info;
    return true;
}

/* Moves the list's memory to the manifest. */
static void keep_list(ManifestReader *reader, StringList *list)
{
    for (size_t i = 0; i < list->count; i++)
        manifest_keep(reader, list->strings[i]);
    if (list->strings)
        require_memory(region_adopt(&reader->manifest->memory, list->strings));
}

static bool add_include_folders(ManifestReader *reader, Span value, StringList *folders)
{
    Span json;
    for (OneOrMany items = one_or_many(value); next_of(&items, &json);) {
        const char *folder = read_path(reader, json, "include");
        if (!folder)
            return false;
        if (!path_is_folder(string_list_add(folders, manifest_path(reader->manifest, folder))) &&
            !reader->request->skips_missing_sources)
            return refuse_at(reader, json, "there is no folder %s", folder);
    }
    return true;
}

static bool add_flags(ManifestReader *reader, Span value, const char *language, StringList *flags)
{
    static const char *const languages[] = {"glsl", "hlsl", "slang", NULL};
    if (json_type(value) == JSON_OBJECT) {
        if (!expect_members(reader, value, "\"compilerFlags\"", languages))
            return false;
        value = json_member(value, language);
    }
    Span json;
    for (OneOrMany items = one_or_many(value); next_of(&items, &json);) {
        const char *text = read_word(reader, json, "compilerFlags");
        if (!text)
            return false;
        if (!split_words(text, flags))
            return refuse_at(reader, json, "a quote in %s is not closed", text);
    }
    return !value.data || compile_flag_check(language, flags, reader->problem) || place_problem(reader, value);
}

/* `field` is one of those of `options`. */
static bool read_field(ManifestReader *reader, Span json, const char *what, const char *path, CompileOptions *options,
                       const char **field)
{
    if (!json.data)
        return true;
    *field = read_word(reader, json, what);
    return *field && (compile_options_check(options, path, reader->problem) || place_problem(reader, json));
}

static Span own_or(Span own, Span top)
{
    return own.data ? own : top;
}

bool read_compile_options(ManifestReader *reader, const ManifestLevel *top, const ManifestLevel *own, const char *path,
                          CompileOptions *options)
{
    *options = (CompileOptions){0};
    Span debug_info = own_or(own->compiler_debug_info, top->compiler_debug_info);
    if (debug_info.data && json_type(debug_info) != JSON_BOOLEAN)
        return refuse_at(reader, debug_info, "\"compilerDebugInfo\" must be true or false");
    options->omits_debug_info = span_equals(debug_info, "false");
    if (!read_field(reader, own_or(own->language, top->language), "language", path, options, &options->language) ||
        !read_field(reader, own_or(own->stage, top->stage), "stage", path, options, &options->stage) ||
        !read_field(reader, own_or(own->entry, top->entry), "entry", path, options, &options->entry_point) ||
        !read_field(reader, own_or(own->shader_model, top->shader_model), "shaderModel", path, options,
                    &options->shader_model))
        return false;
    const char *language = language_of(options->language, path);
    bool is_valid = add_include_folders(reader, own->include, &options->include_folders) &&
                    add_include_folders(reader, top->include, &options->include_folders) &&
                    add_flags(reader, top->compiler_flags, language, &options->flags) &&
                    add_flags(reader, own->compiler_flags, language, &options->flags);
    keep_list(reader, &options->include_folders);
    keep_list(reader, &options->flags);
    return is_valid;
}

bool read_entry_point(ManifestReader *reader, Span name, Span stage, const char *path, CompileOptions *options)
{
    return read_field(reader, stage, "stage", path, options, &options->stage) &&
           read_field(reader, name, "entry", path, options, &options->entry_point);
}
