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

static void wake(Workspace *workspace)
{
    uv_timer_start(&workspace->timer, on_timer, 0, 0);
}

static const BuildSettings *settings_of(const Workspace *workspace)
{
    return workspace->builder->settings;
}

static void cancel(Workspace *workspace, PendingBuild *pending)
{
    if (pending->build) {
        build_cancel(pending->build);
        workspace->running--;
    }
    pending->build = NULL;
    pending->is_waiting = false;
}

static void stop_showing(Shader *shader)
{
    shader->is_shown = false;
    cancel(shader->workspace, &shader->analysis);
    costs_free(&shader->costs);
    sources_free(&shader->analysis.sources);
    replace_findings(shader, (Findings){0});
}

static void free_shader(Shader *shader)
{
    linked_list_remove(&shader->link);
    stop_showing(shader);
    cancel(shader->workspace, &shader->publication);
    sources_free(&shader->publication.sources);
    free(shader->path);
    free(shader);
}

static Shader *shader_at(Workspace *workspace, const char *path)
{
    Shader *shader = linked_list_find(&workspace->shaders, offsetof(Shader, path), path);
    if (!shader) {
        shader = allocate(sizeof *shader);
        *shader = (Shader){.workspace = workspace, .path = copy_string(path)};
        linked_list_append(&workspace->shaders, &shader->link, shader);
    }
    return shader;
}

static Span find_open_text(void *documents, const char *canonical)
{
    const Document *document = document_by_path(documents, canonical);
    return document ? span_of(document->text) : (Span){0};
}

static void collect_open_sources(Shader *shader)
{
    Workspace *workspace = shader->workspace;
    OpenFiles open_files = {&workspace->documents, find_open_text};
    costs_free(&shader->costs);
    folder_watch_collect(&workspace->folders, &shader->analysis.sources, shader->path,
                         &settings_of(workspace)->compiler.include_folders, &open_files);
}

static void analyze_in(Shader *shader, uint64_t milliseconds)
{
    Workspace *workspace = shader->workspace;
    cancel(workspace, &shader->analysis);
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

static bool is_shader(const Workspace *workspace, const Document *document)
{
    return compiler_takes(&settings_of(workspace)->compiler, document->entry, span_of(document->text));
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
    StringList found = {0};
    find_includers(&workspace->documents, &settings_of(workspace)->compiler, document, 1, &found);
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

static void on_analyzed(void *context, const BuildResult *built)
{
    Shader *shader = context;
    Workspace *workspace = shader->workspace;
    const Sources *sources = &shader->analysis.sources;
    shader->analysis.build = NULL;
    workspace->running--;
    if (built->answer->code == RPC_OK)
        shader->costs = count_costs(sources, built);
    FindingRules rules = {settings_of(workspace)->options.remarks, editor_uri, workspace};
    Findings findings = findings_of(&built->answer->diagnostics, sources, &rules);
    /* An open file is told that it is clean, too. */
    for_each_listed(const Document, document, &workspace->documents.open, link) {
        if (sources_find(sources, document->canonical))
            findings_add_file(&findings, document->canonical);
    }
    replace_findings(shader, findings);
    drop_unneeded_shaders(workspace);
    wake(workspace);
}

static void begin_analysis(Shader *shader)
{
    Workspace *workspace = shader->workspace;
    shader->analysis.is_waiting = false;
    collect_open_sources(shader);
    const SourceFile *file = &shader->analysis.sources.files[0];
    if (!file->exists || !compiler_takes(&settings_of(workspace)->compiler, file->path, buffer_span(&file->text))) {
        stop_showing(shader);
        workspace->settled(workspace->context);
        return;
    }
    /* None of these changes the code. */
    Options options = settings_of(workspace)->options;
    options.debug_info = DEBUG_INFO_KEEP;
    options.drop_shader_debug_info = false;
    options.source_prefix_map = NULL;
    options.remarks = true;
    workspace->running++;
    shader->analysis.build =
        build_start(workspace->builder, &(BuildRequest){&shader->analysis.sources, options, NULL, on_analyzed, shader});
}

static void on_published(void *context, const BuildResult *built)
{
    Shader *shader = context;
    Workspace *workspace = shader->workspace;
    shader->publication.build = NULL;
    workspace->running--;
    workspace_tell(workspace, MESSAGE_INFORMATION, "%s %s", built->answer->code == RPC_OK ? "built" : "failed",
                   published_name(&workspace->documents, shader->path));
    wake(workspace);
    workspace->published(workspace->context);
}

static void begin_publication(Shader *shader)
{
    Workspace *workspace = shader->workspace;
    const BuildSettings *settings = settings_of(workspace);
    PendingBuild *pending = &shader->publication;
    pending->is_waiting = false;
    sources_collect(&pending->sources, shader->path, &settings->compiler.include_folders, NULL);
    const char *name = published_name(&workspace->documents, shader->path);
    deletions_follow(&workspace->deletions, name, shader->path);
    workspace->running++;
    pending->build = build_start(workspace->builder,
                                 &(BuildRequest){&pending->sources, settings->options, name, on_published, shader});
}

static void on_timer(uv_timer_t *timer)
{
    Workspace *workspace = timer->data;
    size_t most = workspace->builder->parallelism;
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        if (shader->publication.is_waiting && workspace->running < most)
            begin_publication(shader);
    }
    uint64_t now = uv_now(timer->loop);
    uint64_t next = UINT64_MAX;
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        if (shader->analysis.is_waiting && shader->due > now)
            next = shader->due < next ? shader->due : next;
        else if (shader->analysis.is_waiting && workspace->running < most)
            begin_analysis(shader);
        if (!shader->is_shown && !shader->publication.is_waiting && !shader->publication.build)
            free_shader(shader);
    }
    if (next != UINT64_MAX)
        uv_timer_start(timer, on_timer, next - now, 0);
}

void workspace_opened(Workspace *workspace, const Document *document)
{
    char *our_uri = path_to_uri(document->canonical);
    take_back_findings(workspace, document->canonical, our_uri);
    free(our_uri);
    analyze_dependents(workspace, document->canonical, 0);
    if (is_shader(workspace, document))
        analyze_in(shader_at(workspace, document->entry), 0);
    else
        provide_shader(workspace, document);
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
    cancel(workspace, &shader->publication);
    shader->publication.is_waiting = true;
    wake(workspace);
}

void workspace_saved(Workspace *workspace, const Document *document)
{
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
    StringList found = {0};
    find_includers(&workspace->documents, &settings_of(workspace)->compiler, document, SIZE_MAX, &found);
    for (size_t i = 0; i < found.count; i++)
        publish_soon(workspace, found.strings[i]);
    string_list_free(&found);
}

bool workspace_is_publishing(const Workspace *workspace)
{
    const Shader *shader = linked_list_first(&workspace->shaders);
    while (shader && !shader->publication.is_waiting && !shader->publication.build)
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
                           file == sources->files ? NULL : path_last_part(shader->path)};
    return is_settled(shader);
}

/* The editor speaks for a file that it has open. */
static void on_changed_on_disk(void *context, const char *path)
{
    Workspace *workspace = context;
    if (!document_by_path(&workspace->documents, path))
        analyze_dependents(workspace, path, TYPING_PAUSE_MS);
}

static void on_lost_track(void *context)
{
    Workspace *workspace = context;
    for_each_listed(Shader, shader, &workspace->shaders, link) {
        if (!folder_watch_resume(&workspace->folders, &shader->analysis.sources))
            analyze_in(shader, TYPING_PAUSE_MS);
    }
}

static void on_watch_failed(void *context, const char *message)
{
    workspace_tell(context, MESSAGE_INFORMATION, "%s", message);
}

void workspace_begin(Workspace *workspace)
{
    uv_loop_t *loop = workspace->builder->loop;
    workspace->folders = (FolderWatch){loop, workspace, .changed = on_changed_on_disk, .lost_track = on_lost_track,
                                       .failed = on_watch_failed};
    deletions_begin(&workspace->deletions, loop, &workspace->builder->publisher);
    uv_timer_init(loop, &workspace->timer);
    workspace->timer.data = workspace;
}

void workspace_close(Workspace *workspace)
{
    for_each_listed(Shader, shader, &workspace->shaders, link)
        free_shader(shader);
    documents_free(&workspace->documents);
    deletions_close(&workspace->deletions);
    folder_watch_close(&workspace->folders);
    uv_close((uv_handle_t *)&workspace->timer, NULL);
}
