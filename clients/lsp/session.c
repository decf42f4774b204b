#include "clients/lsp/session.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/compile/stop_signals.h"
#include "clients/lsp/display.h"
#include "clients/lsp/positions.h"
#include "clients/output/messages.h"
#include "opt/optimize.h"

#include <math.h>
#include <stdlib.h>

enum {
    LSP_NOT_INITIALIZED = -32002,
    LSP_CANCELLED = -32800,
    LSP_CONTENT_MODIFIED = -32801,
    LAST_SAVE_MS = 10000, /* for a save that is still being built when the editor has gone */
};

typedef enum Phase {
    PHASE_NEW,
    PHASE_SERVING,
    PHASE_SHUT_DOWN,
} Phase;

/* A request that waits for its document's build, since the last one's counts would be on the wrong lines. */
typedef struct PendingRequest {
    struct PendingRequest *next;
    char *id;
    View *view;
    char *params;
} PendingRequest;

typedef struct Session {
    uv_loop_t loop;
    StopSignals signals;
    uv_timer_t ending;
    Channel channel;
    Builder builder;
    Workspace workspace;
    Phase phase;
    bool refreshes_hints;
    bool refreshes_lenses;
    char *daemon_warning; /* kept, since LSP lets a server speak only once it is spoken to */
    PendingRequest *pending_requests;
    ExitStatus status;
} Session;

/* "" if it is no string. The caller frees it. */
static char *copy_text(Span value)
{
    MemoryRegion memory = {0};
    const char *text = json_text(value, &memory);
    char *copy = memory.failed ? NULL : copy_string(text ? text : "");
    region_free(&memory);
    return require_memory(copy);
}

static Span document_member(Span params, const char *name)
{
    return json_member(json_member(params, "textDocument"), name);
}

static Document *document_in(const Session *session, Span params)
{
    char *uri = copy_text(document_member(params, "uri"));
    Document *document = document_by_uri(&session->workspace.documents, uri);
    free(uri);
    return document;
}

static void conclude(Session *session, PendingRequest **link, Answer answer)
{
    PendingRequest *pending = *link;
    *link = pending->next;
    channel_reply(&session->channel, span_of(pending->id), answer);
    free(pending->params);
    free(pending->id);
    free(pending);
}

static void answer_pending_requests(Session *session)
{
    for (PendingRequest **link = &session->pending_requests; *link;) {
        const Document *document = document_in(session, span_of((*link)->params));
        FileView view = {0};
        if (!document || workspace_view(&session->workspace, document, &view)) {
            Buffer result = {0};
            (*link)->view(&result, view, span_of((*link)->params));
            conclude(session, link, answer_of_json(&result));
        } else {
            link = &(*link)->next;
        }
    }
}

static void defer_request(Session *session, Span id, View *view, Span params)
{
    PendingRequest *pending = allocate(sizeof *pending);
    *pending = (PendingRequest){session->pending_requests, copy_span(id), view, copy_span(params)};
    session->pending_requests = pending;
    answer_pending_requests(session);
}

/* An edit to one file changes the counts in others, which the editor cannot know. */
static void on_settled(void *context)
{
    Session *session = context;
    answer_pending_requests(session);
    if (session->refreshes_hints)
        channel_request(&session->channel, "workspace/inlayHint/refresh");
    if (session->refreshes_lenses)
        channel_request(&session->channel, "workspace/codeLens/refresh");
}

static void on_ending(uv_timer_t *ending)
{
    Session *session = ending->data;
    workspace_close(&session->workspace);
    builder_close(&session->builder);
    stop_signals_close(&session->signals);
    uv_close((uv_handle_t *)ending, NULL);
}

static void on_published(void *context)
{
    Session *session = context;
    if (session->channel.is_closed && !workspace_is_publishing(&session->workspace))
        uv_timer_start(&session->ending, on_ending, 0, 0);
}

/* People save and quit in one command, and that save should reach the engine too. */
static void stop(Session *session, ExitStatus status)
{
    session->status = status;
    while (session->pending_requests)
        conclude(session, &session->pending_requests, answer_error((RpcCode)LSP_CANCELLED, "the server is stopping"));
    channel_close(&session->channel);
    if (workspace_is_publishing(&session->workspace))
        uv_timer_start(&session->ending, on_ending, LAST_SAVE_MS, 0);
    else
        on_ending(&session->ending);
}

static void add_root(Session *session, Span value)
{
    char *uri = copy_text(value);
    char *path = uri_to_path(uri);
    if (path)
        string_list_add(&session->workspace.documents.roots, path_canonical(path));
    free(path);
    free(uri);
}

/* `initializationOptions` is not read: editors fill it from the project's own settings. */
static Answer initialize(Session *session, Span params)
{
    const StringList *roots = &session->workspace.documents.roots;
    JsonCursor folders = roots->count == 0 ? json_enter(json_member(params, "workspaceFolders")) : (JsonCursor){0};
    for (Span folder; json_next_element(&folders, &folder);)
        add_root(session, json_member(folder, "uri"));
    if (roots->count == 0)
        add_root(session, json_member(params, "rootUri"));
    Span abilities = json_member(json_member(params, "capabilities"), "workspace");
    session->refreshes_hints = span_equals(json_member(json_member(abilities, "inlayHint"), "refreshSupport"), "true");
    session->refreshes_lenses = span_equals(json_member(json_member(abilities, "codeLens"), "refreshSupport"), "true");
    session->phase = PHASE_SERVING;
    if (session->daemon_warning)
        workspace_tell(&session->workspace, MESSAGE_WARNING, "%s", session->daemon_warning);

    Buffer result = {0};
    buffer_printf(&result,
                  "{\"capabilities\":{\"positionEncoding\":\"utf-16\","
                  "\"textDocumentSync\":{\"openClose\":true,\"change\":1,\"save\":{\"includeText\":false}},"
                  "\"hoverProvider\":true,\"inlayHintProvider\":true,\"codeLensProvider\":{\"resolveProvider\":false}},"
                  "\"serverInfo\":{\"name\":\"spvopt\",\"version\":\"%s\"}}",
                  optimizer_version());
    return answer_of_json(&result);
}

static void replace_text(Document *document, Span text, Span params)
{
    free(document->text);
    document->text = copy_text(text);
    double version = json_number(document_member(params, "version"));
    document->version = isnan(version) ? 0 : version;
}

static void did_open(Session *session, Span params)
{
    char *uri = copy_text(document_member(params, "uri"));
    Document *document = documents_open(&session->workspace.documents, uri);
    free(uri);
    if (!document)
        return;
    replace_text(document, document_member(params, "text"), params);
    workspace_opened(&session->workspace, document);
}

static void did_change(Session *session, Span params)
{
    Document *document = document_in(session, params);
    Span change = {0};
    for (JsonCursor changes = json_enter(json_member(params, "contentChanges")); json_next_element(&changes, &change);)
        continue;

    /* Only whole texts were asked for. */
    Span text = json_member(change, "text");
    if (!document || json_type(text) != JSON_STRING || json_type(json_member(change, "range")) == JSON_OBJECT)
        return;
    replace_text(document, text, params);
    for (PendingRequest **link = &session->pending_requests; *link;) {
        if (document_in(session, span_of((*link)->params)) == document)
            conclude(session, link, answer_error((RpcCode)LSP_CONTENT_MODIFIED, "the document has changed"));
        else
            link = &(*link)->next;
    }
    workspace_edited(&session->workspace, document);
}

static void cancel_request(Session *session, Span id)
{
    PendingRequest **link = &session->pending_requests;
    while (*link && !span_equals(id, (*link)->id))
        link = &(*link)->next;
    if (*link)
        conclude(session, link, answer_error((RpcCode)LSP_CANCELLED, "the request was cancelled"));
}

static void handle_notification(Session *session, const RpcRequest *request, Span params)
{
    Document *document = document_in(session, params);
    if (json_string_equals(request->method, "exit"))
        stop(session, session->phase == PHASE_SHUT_DOWN ? STATUS_DONE : STATUS_REJECTED);
    else if (session->phase != PHASE_SERVING)
        return;
    else if (json_string_equals(request->method, "$/cancelRequest"))
        cancel_request(session, json_member(request->params, "id"));
    else if (json_string_equals(request->method, "textDocument/didOpen"))
        did_open(session, params);
    else if (json_string_equals(request->method, "textDocument/didChange"))
        did_change(session, params);
    else if (document && json_string_equals(request->method, "textDocument/didSave"))
        workspace_saved(&session->workspace, document);
    else if (document && json_string_equals(request->method, "textDocument/didClose"))
        workspace_close_document(&session->workspace, document);
}

static View *view_for(Span method)
{
    if (json_string_equals(method, "textDocument/inlayHint"))
        return view_inlay_hints;
    if (json_string_equals(method, "textDocument/codeLens"))
        return view_code_lenses;
    return json_string_equals(method, "textDocument/hover") ? view_hover : NULL;
}

static Answer answer_at_once(Session *session, Span method, Span params)
{
    bool is_initialize = json_string_equals(method, "initialize");
    if (session->phase == PHASE_NEW)
        return is_initialize ? initialize(session, params)
                             : answer_error((RpcCode)LSP_NOT_INITIALIZED, "initialize must come first");
    if (session->phase == PHASE_SHUT_DOWN || is_initialize)
        return answer_error(RPC_INVALID_REQUEST, "the server has been %s", is_initialize ? "initialized" : "shut down");
    if (view_for(method))
        return answer_error(RPC_INVALID_PARAMS, "\"textDocument\" must have a \"uri\"");
    if (!json_string_equals(method, "shutdown"))
        return answer_error(RPC_METHOD_NOT_FOUND, "unknown method %.*s", json_quoted_length(method), method.data);
    session->phase = PHASE_SHUT_DOWN;
    return (Answer){.json = span_of("null")};
}

static void on_received(void *context, const RpcRequest *request)
{
    Session *session = context;
    Span params = json_has_lone_surrogate(request->params) ? (Span){0} : request->params;
    Span uri = document_member(params, "uri");
    bool has_uri = json_type(uri) == JSON_STRING && !json_string_equals(uri, "");
    if (request->params.data && !params.data && session->phase == PHASE_SERVING)
        workspace_tell(&session->workspace, MESSAGE_WARNING, "%.*s is ignored: its text has half of a surrogate pair",
                       json_quoted_length(request->method), request->method.data);
    if (!request->id.data)
        handle_notification(session, request, params);
    else if (session->phase == PHASE_SERVING && view_for(request->method) && has_uri)
        defer_request(session, request->id, view_for(request->method), params);
    else
        channel_reply(&session->channel, request->id, answer_at_once(session, request->method, params));
}

static void on_ended(void *context, const char *fault)
{
    Session *session = context;
    if (fault)
        print_error("cannot read the editor's messages: %s", fault);
    stop(session, fault ? STATUS_USAGE_OR_IO : STATUS_DONE);
}

static void on_signal(uv_signal_t *signal, int number)
{
    (void)number;
    Session *session = signal->data;
    if (!session->channel.is_closed)
        stop(session, STATUS_DONE);
    if (!uv_is_closing((uv_handle_t *)&session->ending))
        on_ending(&session->ending);
}

static void on_daemon_changed(void *context, const Answer *error)
{
    Session *session = context;
    free(session->daemon_warning);
    session->daemon_warning =
        error ? format_string("spvopt: %s; working without it, and publishing once it is back", error->message) : NULL;
    if (session->phase == PHASE_SERVING && error)
        workspace_tell(&session->workspace, MESSAGE_WARNING, "%s", session->daemon_warning);
    else if (session->phase == PHASE_SERVING)
        workspace_tell(&session->workspace, MESSAGE_INFORMATION, "publishing to %s",
                       session->builder.settings->endpoint.text);
}

ExitStatus serve_editor(const BuildSettings *settings, const char *root)
{
    Session session = {.status = STATUS_USAGE_OR_IO};
    session.channel = (Channel){&session, on_received, .ended = on_ended};
    session.builder = (Builder){&session.loop, settings, &session, .daemon_changed = on_daemon_changed};
    session.workspace =
        (Workspace){&session.builder, &session.channel, &session, .settled = on_settled, .published = on_published};
    int status = uv_loop_init(&session.loop);
    if (status < 0) {
        print_error("cannot start the event loop: %s", uv_strerror(status));
        return STATUS_USAGE_OR_IO;
    }
    Problem problem;
    if (builder_begin(&session.builder, "spvopt lsp", uv_available_parallelism(), &problem)) {
        if (root)
            string_list_add(&session.workspace.documents.roots, path_canonical(root));
        uv_timer_init(&session.loop, &session.ending);
        session.ending.data = &session;
        workspace_begin(&session.workspace);
        stop_signals_begin(&session.signals, &session.loop, on_signal, &session);
        channel_open(&session.channel, &session.loop);
        uv_run(&session.loop, UV_RUN_DEFAULT);
        builder_free(&session.builder);
    } else {
        print_error("%s", problem.text);
    }
    free(session.daemon_warning);
    uv_loop_close(&session.loop);
    return session.status;
}
