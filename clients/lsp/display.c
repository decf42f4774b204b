#include "clients/lsp/display.h"

#include "base/allocate.h"

#include <stdlib.h>
#include <string.h>

void workspace_tell(Workspace *workspace, MessageKind kind, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    Buffer params = {0};
    json_open_object(&params, NULL);
    json_write_count(&params, "type", kind);
    json_write_buffer(&params, "message", &text);
    json_close_object(&params);
    channel_notify(workspace->channel, kind == MESSAGE_WARNING ? "window/showMessage" : "window/logMessage", &params);
}

char *editor_uri(void *context, const char *path)
{
    const Workspace *workspace = context;
    const Document *document = document_by_path(&workspace->documents, path);
    return document ? copy_string(document->uri) : path_to_uri(path);
}

/* `document` may be NULL. */
static void publish_diagnostics(Workspace *workspace, const char *uri, const Document *document,
                                const Finding *findings, size_t count)
{
    Buffer params = {0};
    json_open_object(&params, NULL);
    json_write_text(&params, "uri", uri);
    if (document)
        json_write_number(&params, "version", document->version);
    json_open_array(&params, "diagnostics");
    for (size_t i = 0; i < count; i++)
        json_write_raw(&params, NULL, findings[i].json);
    json_close_array(&params);
    json_close_object(&params);
    channel_notify(workspace->channel, "textDocument/publishDiagnostics", &params);
}

/* One fault can be reached by several calls, or from several shaders. */
static bool is_among(const Finding *finding, const Finding *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        EditorRange range = others[i].range;
        if (range.line == finding->range.line && range.start == finding->range.start &&
            range.end == finding->range.end && strcmp(others[i].message, finding->message) == 0)
            return true;
    }
    return false;
}

/* A shader that is being built again has nothing to say until it is done, and then it sends its files again. */
static void send_findings(Workspace *workspace, const char *path)
{
    Finding *distinct = NULL;
    size_t count = 0;
    for_each_listed(const Shader, shader, &workspace->shaders, link) {
        for (const Finding *finding = shader->findings.first; finding && is_settled(shader); finding = finding->next) {
            if (strcmp(finding->path, path) != 0 || is_among(finding, distinct, count))
                continue;
            distinct = reallocate(distinct, (count + 1) * sizeof *distinct);
            distinct[count++] = *finding;
        }
    }
    char *uri = editor_uri(workspace, path);
    publish_diagnostics(workspace, uri, document_by_path(&workspace->documents, path), distinct, count);
    free(uri);
    free(distinct);
}

void replace_findings(Shader *shader, Findings findings)
{
    Findings old = shader->findings;
    shader->findings = findings;
    for (size_t i = 0; i < old.files.count; i++) {
        if (string_list_find(&findings.files, old.files.strings[i]) == findings.files.count)
            send_findings(shader->workspace, old.files.strings[i]);
    }
    for (size_t i = 0; i < findings.files.count; i++)
        send_findings(shader->workspace, findings.files.strings[i]);
    findings_free(&old);
}

void take_back_findings(Workspace *workspace, const char *path, const char *uri)
{
    bool were_sent = false;
    for_each_listed(Shader, shader, &workspace->shaders, link)
        were_sent |= findings_remove_file(&shader->findings, path);
    if (were_sent)
        publish_diagnostics(workspace, uri, NULL, NULL, 0);
}
