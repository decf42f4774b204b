/* `spvopt lsp`: a language server for shader sources. */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/descriptors.h"
#include "base/io/paths.h"
#include "clients/lsp/display.h"
#include "clients/lsp/positions.h"
#include "clients/output/exit_status.h"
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

typedef struct LspArguments {
    BuildSettings build;
    const char *root; /* these two may be NULL */
    const char *manifest;
} LspArguments;

typedef enum Phase {
    PHASE_NEW,
    PHASE_SERVING,
    PHASE_SHUT_DOWN,
} Phase;

/* A request that waits for its document's build, since the last one's counts would be on the wrong lines. */
typedef struct PendingRequest {
    ListNode link;
    char *id;
    View *view;
    char *params;
} PendingRequest;

typedef struct Session {
    uv_loop_t loop;
    uv_timer_t ending;
    Channel channel;
    Builder builder;
    Workspace workspace;
    Phase phase;
    bool refreshes_hints;
    bool refreshes_lenses;
    char *daemon_warning; /* kept, since LSP lets a server speak only once it is spoken to */
    LinkedList pending_requests;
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

static void conclude(Session *session, PendingRequest *pending, Answer answer)
{
    linked_list_remove(&pending->link);
    channel_reply(&session->channel, span_of(pending->id), answer);
    free(pending->params);
    free(pending->id);
    free(pending);
}

static void answer_pending_requests(Session *session)
{
    for_each_listed(PendingRequest, pending, &session->pending_requests, link) {
        const Document *document = document_in(session, span_of(pending->params));
        FileView view = {0};
        if (!document || workspace_view(&session->workspace, document, &view)) {
            Buffer result = {0};
            pending->view(&result, view, span_of(pending->params));
            conclude(session, pending, answer_of_json(&result));
        }
    }
}

static void defer_request(Session *session, Span id, View *view, Span params)
{
    PendingRequest *pending = allocate(sizeof *pending);
    *pending = (PendingRequest){.id = copy_span(id), .view = view, .params = copy_span(params)};
    linked_list_prepend(&session->pending_requests, &pending->link, pending);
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
    for_each_listed(PendingRequest, pending, &session->pending_requests, link)
        conclude(session, pending, answer_error((RpcCode)LSP_CANCELLED, "the server is stopping"));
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
                  "\"hoverProvider\":true,\"inlayHintProvider\":true,\"codeLensProvider\":{\"resolveProvider\":false},"
                  "\"codeActionProvider\":true,"
                  "\"executeCommandProvider\":{\"commands\":[\"" SELECT_VARIANT_COMMAND "\"]}},"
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
    for_each_listed(PendingRequest, pending, &session->pending_requests, link) {
        if (document_in(session, span_of(pending->params)) == document)
            conclude(session, pending, answer_error((RpcCode)LSP_CONTENT_MODIFIED, "the document has changed"));
    }
    workspace_edited(&session->workspace, document);
}

static void cancel_request(Session *session, Span id)
{
    PendingRequest *pending = linked_list_first(&session->pending_requests);
    while (pending && !span_equals(id, pending->id))
        pending = list_node_item(pending->link.next);
    if (pending)
        conclude(session, pending, answer_error((RpcCode)LSP_CANCELLED, "the request was cancelled"));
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
    if (json_string_equals(method, "textDocument/codeAction"))
        return view_code_actions;
    return json_string_equals(method, "textDocument/hover") ? view_hover : NULL;
}

static Answer execute_command(Session *session, Span params)
{
    Span path = {0};
    Span name = {0};
    JsonCursor arguments = json_enter(json_member(params, "arguments"));
    if (!json_string_equals(json_member(params, "command"), SELECT_VARIANT_COMMAND) ||
        !json_next_element(&arguments, &path) || !json_next_element(&arguments, &name))
        return answer_error(RPC_INVALID_PARAMS,
                            "the one command is " SELECT_VARIANT_COMMAND ", with a path and a name");
    char *texts[] = {copy_text(path), copy_text(name)};
    Answer answer = workspace_select_variant(&session->workspace, texts[0], texts[1])
                        ? (Answer){.json = span_of("null")}
                        : answer_error(RPC_INVALID_PARAMS, "%s is not shown, or has no variant %s", texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
    return answer;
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
    if (json_string_equals(method, "workspace/executeCommand"))
        return execute_command(session, params);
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

static void on_interrupted(void *context)
{
    Session *session = context;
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

/* Serves the editor on stdin and stdout until it says `exit`, or goes. */
static int run(const CommandLine *line)
{
    const LspArguments *arguments = line->arguments;
    Session session = {.status = STATUS_USAGE_OR_IO};
    session.channel = (Channel){&session, on_received, .ended = on_ended};
    session.builder =
        (Builder){&session.loop, &arguments->build, &session, on_daemon_changed, .interrupted = on_interrupted};
    session.workspace = (Workspace){&session.builder, &session.channel, &session,
                                    on_settled,       on_published,     .manifest = arguments->manifest};
    if (!builder_begin(&session.builder, "spvopt lsp", uv_available_parallelism()))
        return STATUS_USAGE_OR_IO;
    if (arguments->root)
        string_list_add(&session.workspace.documents.roots, path_canonical(arguments->root));
    uv_timer_init(&session.loop, &session.ending);
    session.ending.data = &session;
    workspace_begin(&session.workspace);
    channel_open(&session.channel, &session.loop);
    builder_run(&session.builder);
    workspace_free(&session.workspace);
    free(session.daemon_warning);
    return (int)session.status;
}

static const Flag flags[] = {
    {.heading = "Serving"},
    {"--root", "DIR", flag_text, offsetof(LspArguments, root), .may_be_empty = true,
     .help = "Publish shaders by their paths in DIR (default: the editor's workspace folder)"},
    {"--manifest", "FILE", flag_text, offsetof(LspArguments, manifest), .once = true,
     .help = "Take variants from this manifest (default: the nearest " USUAL_MANIFEST_NAME " above each file)"},
    /* VS Code's client adds these two. */
    {.name = "--stdio"},
    {"--clientProcessId", "PID", .may_be_empty = true},
    {.include = build_flags, .offset = offsetof(LspArguments, build)},
    {0},
};

static bool check(CommandLine *line, Problem *problem)
{
    if (uv_guess_handle(STANDARD_INPUT) == UV_TTY)
        return refuse(problem, "lsp is for an editor to start; see spvopt lsp --help");
    return build_settings_finish(line, &((LspArguments *)line->arguments)->build, problem);
}

static void release(void *arguments)
{
    build_settings_free(&((LspArguments *)arguments)->build);
}

const Command lsp_command = {
    .name = "lsp",
    .summary = "Serve an editor as a language server",
    .usage = "[options]",
    .description =
        "A language server, which an editor starts and talks to on stdin and stdout. It shows the compiler's errors,\n"
        "spvopt's warnings, instruction counts and variables that are optimized away. The default is -O. With a\n"
        "daemon it publishes on save.",
    .flags = flags,
    .size = sizeof(LspArguments),
    .check = check,
    .run = run,
    .release = release,
};
