#include "clients/lsp/workspace.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/lsp/display.h"
#include "clients/lsp/positions.h"

#include <stdlib.h>
#include <string.h>

enum {
    TYPING_PAUSE_MS = 80,
};

static void on_timer(uv_timer_t *timer);
static void on_analyzed(void *context, const Variant *variant, const BuildResult *built);
static void on_published(void *context, const Variant *variant, const BuildResult *built);

static void wake(Workspace *workspace)
{
    uv_timer_start(&workspace->timer, on_timer, 0, 0);
}

static const BuildSettings *settings_of(const Workspace *workspace)
{
    return workspace->builder->settings;
}

static void cancel(PendingBuild *pending)
{
    sweep_reset(&pending->sweep);
    variant_choice_free(&pending->variants);
    pending->is_waiting = false;
}

static void cancel_analysis(Shader *shader)
{
    cancel(&shader->analysis);
    shader->is_counting = false;
}

static bool is_publishing(const Shader *shader)
{
    return shader->publication.is_waiting || !sweep_has_ended(&shader->publication.sweep);
}

static void stop_showing(Shader *shader)
{
    shader->is_shown = false;
    cancel_analysis(shader);
    costs_free(&shader->costs);
    sources_free(&shader->analysis.sources);
    replace_findings(shader, (Findings){0});
}

static void free_shader(Shader *shader)
{
    linked_list_remove(&shader->link);
    stop_showing(shader);
    cancel(&shader->publication);
    sources_free(&shader->publication.sources);
    free(shader->chosen_name);
    free(shader->lone_name);
    free(shader->path);
    free(shader);
}

/* None of these changes the code. */
static void set_analysis_options(void *context, const Variant *variant, Options *options)
{
    const Shader *shader = context;
    options->debug_info = DEBUG_INFO_KEEP;
    options->drop_shader_debug_info = false;
    options->source_prefix_map = NULL;
    options->remarks = variant == shader->analysis.variants.chosen;
}

static Shader *shader_at(Workspace *workspace, const char *path)
{
    Shader *shader = linked_list_find(&workspace->shaders, offsetof(Shader, path), path);
    if (!shader) {
        shader = allocate(sizeof *shader);
        *shader = (Shader){.workspace = workspace, .path = copy_string(path)};
        shader->lone_name = copy_string(published_name(&workspace->documents, path));
        lone_shader_init(&shader->lone, shader->lone_name, &settings_of(workspace)->options);
        shader->analysis.sweep = (Sweep){workspace->builder, &shader->analysis.sources, shader, on_analyzed,
                                         .analyze_with = set_analysis_options};
        shader->publication.sweep =
            (Sweep){workspace->builder, &shader->publication.sources, shader, .built = on_published};
        linked_list_append(&workspace->shaders, &shader->link, shader);
    }
    return shader;
}

static Span find_open_text(void *documents, const char *canonical)
{
    const Document *document = document_by_path(documents, canonical);
    return document ? span_of(document->text) : (Span){0};
}

/* Returns the include folders, which the caller frees. */
static StringList find_variants(Shader *shader, PendingBuild *pending)
{
    const Workspace *workspace = shader->workspace;
    variant_choice_free(&pending->variants);
    pending->variants = choose_variant(&workspace->manifests, shader->path, shader->chosen_name, &shader->lone);
    return variant_include_folders(&settings_of(workspace)->compiler, &pending->variants);
}

static void collect_open_sources(Shader *shader)
{
    Workspace *workspace = shader->workspace;
    OpenFiles open_files = {&workspace->documents, find_open_text};
    costs_free(&shader->costs);
    StringList folders = find_variants(shader, &shader->analysis);
    folder_watch_collect(&workspace->folders, &shader->analysis.sources, shader->path, &folders, &open_files);
    string_list_free(&folders);
}

static void analyze_in(Shader *shader, uint64_t milliseconds)
{
    Workspace *workspace = shader->workspace;
    cancel_analysis(shader);
    if (!shader->is_shown)
        collect_open_sources(shader); /* until its build starts, these say which documents wait for it */
    shader->is_shown = shader->analysis.is_waiting = true;
    shader->due = uv_now(workspace->builder->loop) + milliseconds;
    wake(workspace);
}

static void analyze_dependents(Workspace *workspace, const char *changed, uint64_t milliseconds)
{
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        if (sources_depend_on(&shader->analysis.sources, changed))
            analyze_in(shader, milliseconds);
    }
}

static bool is_shader_at(const Workspace *workspace, const char *path, Span text)
{
    ListedShaders listed = listed_shaders(&workspace->manifests, path);
    free(listed.shaders);
    return listed.count > 0 || compiler_takes(&settings_of(workspace)->compiler, path, text);
}

static bool is_shader(const Workspace *workspace, const Document *document)
{
    return is_shader_at(workspace, document->entry, span_of(document->text));
}

static StringList includers_of(const Workspace *workspace, const Document *document, size_t most)
{
    StringList found = {0};
    find_listed_includers(&workspace->manifests, document, most, &found);
    find_includers(&workspace->documents, &settings_of(workspace)->compiler, document, most, &found);
    return found;
}

/* The document's own shader, or else the first that includes it. */
static Shader *shader_behind(const Workspace *workspace, const Document *document)
{
    Shader *first = NULL;
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        if (shader->is_shown && strcmp(shader->path, document->entry) == 0)
            return shader;
        if (!first && sources_find(&shader->analysis.sources, document->canonical))
            first = shader;
    }
    return first;
}

/* An include cannot be compiled alone, so one shader that includes it stands in. */
static void provide_shader(Workspace *workspace, const Document *document)
{
    if (shader_behind(workspace, document))
        return;
    StringList found = includers_of(workspace, document, 1);
    if (found.count > 0)
        analyze_in(shader_at(workspace, found.strings[0]), 0);
    else
        workspace_tell(workspace, MESSAGE_INFORMATION, "%s is not checked: it is no shader, and none includes it",
                       document->entry);
    string_list_free(&found);
}

static void drop_unneeded_shaders(Workspace *workspace)
{
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        const Document *document = linked_list_first(&workspace->documents.open);
        while (document && shader_behind(workspace, document) != shader)
            document = list_node_item(document->link.next);
        if (!document)
            stop_showing(shader);
    }
    workspace->settled(workspace->context);
}

static void show_diagnostics(Shader *shader, const DiagnosticList *list)
{
    Workspace *workspace = shader->workspace;
    const Sources *sources = &shader->analysis.sources;
    FindingRules rules = {shader->analysis.variants.chosen->shader->options.remarks, editor_uri, workspace};
    Findings findings = findings_of(list, sources, &rules);
    /* An open file is told that it is clean, too. */
    for_each_listed(const Document, document, &workspace->documents.open, link) {
        if (sources_find(sources, document->canonical))
            findings_add_file(&findings, document->canonical);
    }
    replace_findings(shader, findings);
}

static void on_analyzed(void *context, const Variant *variant, const BuildResult *built)
{
    Shader *shader = context;
    Workspace *workspace = shader->workspace;
    PendingBuild *analysis = &shader->analysis;
    bool is_chosen = variant == analysis->variants.chosen;
    shader->is_counting = false;
    if (is_chosen && built->answer->code == RPC_OK)
        shader->costs = count_costs(&analysis->sources, built);
    if (analysis->variants.count == 1) {
        show_diagnostics(shader, &built->answer->diagnostics);
    } else if (faults_add(&analysis->sweep.faults, variant, &built->answer->diagnostics) > 0 || is_chosen ||
               sweep_has_ended(&analysis->sweep)) {
        DiagnosticList list = diagnostics_of_variants(&analysis->sweep);
        show_diagnostics(shader, &list);
        diagnostics_free(&list);
    }
    if (is_chosen)
        drop_unneeded_shaders(workspace);
    wake(workspace);
}

static void begin_analysis(Shader *shader)
{
    Workspace *workspace = shader->workspace;
    PendingBuild *analysis = &shader->analysis;
    analysis->is_waiting = false;
    collect_open_sources(shader);
    const SourceFile *file = &analysis->sources.files[0];
    if (!file->exists || !is_shader_at(workspace, shader->path, buffer_span(&file->text))) {
        stop_showing(shader);
        workspace->settled(workspace->context);
        return;
    }
    shader->is_counting = true;
    add_variants(&analysis->sweep, &analysis->variants);
    sweep_start_next(&analysis->sweep);
}

static void on_published(void *context, const Variant *variant, const BuildResult *built)
{
    (void)built;
    Shader *shader = context;
    Workspace *workspace = shader->workspace;
    const Sweep *sweep = &shader->publication.sweep;
    const char *outcome = sweep->failed_count > 0 ? "failed" : "built";
    wake(workspace);
    if (!sweep_has_ended(sweep)) {
        subscriptions_refresh(&workspace->subscriptions);
        return;
    }
    if (sweep->count == 1)
        workspace_tell(workspace, MESSAGE_INFORMATION, "%s %s", outcome, variant->name);
    else
        workspace_tell(workspace, MESSAGE_INFORMATION, "%s %s: %zu of %zu variants", outcome, variant->shader->name,
                       sweep->failed_count > 0 ? sweep->failed_count : sweep->count, sweep->count);
    workspace->published(workspace->context);
}

static void begin_publication(Shader *shader)
{
    PendingBuild *pending = &shader->publication;
    pending->is_waiting = false;
    StringList folders = find_variants(shader, pending);
    sources_collect(&pending->sources, shader->path, &folders, NULL);
    string_list_free(&folders);
    add_variants(&pending->sweep, &pending->variants);
    deletions_follow(&shader->workspace->deletions, shader->lone_name, shader->path);
}

static bool has_room(const Workspace *workspace)
{
    return workspace->builder->running_count < workspace->builder->parallelism;
}

/* A shader's only variant counts as urgent. */
static void publish_down_to(Workspace *workspace, Urgency least)
{
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        Sweep *sweep = &shader->publication.sweep;
        if (shader->publication.is_waiting && has_room(workspace))
            begin_publication(shader);
        while (has_room(workspace) && sweep_has_next(sweep) &&
               (sweep->count == 1 || sweep_rank(sweep, &workspace->subscriptions) <= least))
            sweep_start_next(sweep);
    }
}

/* First comes what an engine waits for, then what the editor does, and then the variants that nobody looks at. */
static void on_timer(uv_timer_t *timer)
{
    Workspace *workspace = timer->data;
    uint64_t now = uv_now(timer->loop);
    uint64_t delay = subscriptions_delay(&workspace->subscriptions);
    uint64_t next = delay > 0 ? now + delay : UINT64_MAX;
    if (delay == 0)
        publish_down_to(workspace, URGENCY_NAMED);
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        if (shader->analysis.is_waiting && shader->due > now)
            next = shader->due < next ? shader->due : next;
        else if (shader->analysis.is_waiting && has_room(workspace))
            begin_analysis(shader);
    }
    if (delay == 0)
        publish_down_to(workspace, URGENCY_MATCHED);
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        while (delay == 0 && !shader->is_counting && has_room(workspace) && sweep_has_next(&shader->analysis.sweep))
            sweep_start_next(&shader->analysis.sweep);
        if (!shader->is_shown && !is_publishing(shader))
            free_shader(shader);
    }
    if (delay == 0)
        publish_down_to(workspace, URGENCY_NONE);
    if (next != UINT64_MAX)
        uv_timer_start(timer, on_timer, next - now, 0);
}

void workspace_opened(Workspace *workspace, const Document *document)
{
    char *our_uri = path_to_uri(document->canonical);
    take_back_findings(workspace, document->canonical, our_uri);
    free(our_uri);
    manifests_discover(&workspace->manifests, &workspace->documents, document);
    analyze_dependents(workspace, document->canonical, 0);
    if (is_shader(workspace, document))
        analyze_in(shader_at(workspace, document->entry), 0);
    else
        provide_shader(workspace, document);
}

bool workspace_select_variant(Workspace *workspace, const char *path, const char *name)
{
    Shader *shader = linked_list_find(&workspace->shaders, offsetof(Shader, path), path);
    if (!shader || !shader->is_shown)
        return false;
    VariantChoice choice = choose_variant(&workspace->manifests, path, name, &shader->lone);
    bool exists = strcmp(choice.chosen->name, name) == 0;
    variant_choice_free(&choice);
    if (exists) {
        free(shader->chosen_name);
        shader->chosen_name = copy_string(name);
        analyze_in(shader, 0);
    }
    return exists;
}

void workspace_edited(Workspace *workspace, const Document *document)
{
    analyze_dependents(workspace, document->canonical, TYPING_PAUSE_MS);
    if (is_shader(workspace, document))
        analyze_in(shader_at(workspace, document->entry), TYPING_PAUSE_MS);
}

static void publish_soon(Workspace *workspace, const char *path)
{
    Shader *shader = shader_at(workspace, path);
    cancel(&shader->publication);
    shader->publication.is_waiting = true;
    if (workspace->manifests.open.length > 0)
        subscriptions_ask(&workspace->subscriptions);
    wake(workspace);
}

void workspace_saved(Workspace *workspace, const Document *document)
{
    manifests_discover(&workspace->manifests, &workspace->documents, document);
    bool is_include = !is_shader(workspace, document);
    if (is_include)
        provide_shader(workspace, document);
    if (!workspace->builder->client)
        return;
    if (!is_include) {
        publish_soon(workspace, document->entry);
        return;
    }
    for_each_listed(const Shader, shader, &workspace->shaders, link) {
        if (sources_find(&shader->analysis.sources, document->canonical) && path_exists(shader->path))
            publish_soon(workspace, shader->path);
    }
    StringList found = includers_of(workspace, document, SIZE_MAX);
    for (size_t i = 0; i < found.count; i++)
        publish_soon(workspace, found.strings[i]);
    string_list_free(&found);
}

bool workspace_is_publishing(const Workspace *workspace)
{
    const Shader *shader = linked_list_first(&workspace->shaders);
    while (shader && !is_publishing(shader))
        shader = list_node_item(shader->link.next);
    return shader != NULL;
}

void workspace_close_document(Workspace *workspace, Document *document)
{
    take_back_findings(workspace, document->canonical, document->uri);
    analyze_dependents(workspace, document->canonical, 0);
    document_close(document);
    drop_unneeded_shaders(workspace);
}

bool workspace_view(const Workspace *workspace, const Document *document, FileView *view)
{
    *view = (FileView){0};
    const Shader *shader = shader_behind(workspace, document);
    if (!shader)
        return true;
    const Sources *sources = &shader->analysis.sources;
    const SourceFile *file = sources_find(sources, document->canonical);
    if (file && shader->costs.count > 0)
        *view = (FileView){file, &shader->costs.files[file - sources->files],
                           .shader = file == sources->files ? NULL : path_last_part(shader->path)};
    view->variants = &shader->analysis.variants;
    view->source = file;
    return is_settled(shader);
}

/* The editor speaks for a file that it has open. */
static void on_changed_on_disk(void *context, const char *path)
{
    Workspace *workspace = context;
    manifests_notice(&workspace->manifests, path);
    if (!document_by_path(&workspace->documents, path))
        analyze_dependents(workspace, path, TYPING_PAUSE_MS);
}

static void on_lost_track(void *context)
{
    Workspace *workspace = context;
    manifests_notice(&workspace->manifests, NULL);
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        if (!folder_watch_resume(&workspace->folders, &shader->analysis.sources))
            analyze_in(shader, TYPING_PAUSE_MS);
    }
}

static void on_watch_failed(void *context, const char *message)
{
    workspace_tell(context, MESSAGE_INFORMATION, "%s", message);
}

static void on_manifest_updated(void *context, const LiveManifest *live, const ManifestUpdate *update)
{
    Workspace *workspace = context;
    if (update->problem)
        workspace_tell(workspace, MESSAGE_WARNING, "%s", update->problem);
    if (update->change == MANIFEST_UNCHANGED)
        return;
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        bool was_publishing = is_publishing(shader);
        cancel(&shader->publication);
        shader->publication.is_waiting = was_publishing;
        if (shader->is_shown)
            analyze_in(shader, 0);
    }
    for_each_listed(const Document, document, &workspace->documents.open, link) {
        if (is_shader(workspace, document))
            analyze_in(shader_at(workspace, document->entry), 0);
    }
    forget_dropped_variants(live, &update->old, &workspace->builder->publisher);
    wake(workspace);
}

static void on_subscriptions(void *context)
{
    wake(context);
}

void workspace_begin(Workspace *workspace)
{
    uv_loop_t *loop = workspace->builder->loop;
    workspace->folders = (FolderWatch){loop, workspace, .changed = on_changed_on_disk, .lost_track = on_lost_track,
                                       .failed = on_watch_failed};
    deletions_begin(&workspace->deletions, loop, &workspace->builder->publisher, &workspace->manifests);
    workspace->manifests = (Manifests){settings_of(workspace), &workspace->folders, workspace->manifest, workspace,
                                       .updated = on_manifest_updated};
    manifests_begin(&workspace->manifests);
    workspace->subscriptions = (Subscriptions){workspace->builder, workspace, .answered = on_subscriptions};
    uv_timer_init(loop, &workspace->timer);
    workspace->timer.data = workspace;
}

void workspace_close(Workspace *workspace)
{
    for_each_listed(Shader, shader, &workspace->shaders, link)
        free_shader(shader);
    documents_free(&workspace->documents);
    deletions_close(&workspace->deletions);
    manifests_close(&workspace->manifests);
    folder_watch_close(&workspace->folders);
    uv_close((uv_handle_t *)&workspace->timer, NULL);
}

void workspace_free(Workspace *workspace)
{
    subscriptions_free(&workspace->subscriptions);
}
