#include "clients/lsp/display.h"

#include "base/allocate.h"
#include "clients/lsp/findings.h"
#include "clients/lsp/places.h"
#include "protocol/members.h"

#include <stdlib.h>

void workspace_tell(Workspace *workspace, MessageKind kind, const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "type", kind);
    cJSON_AddStringToObject(params, "message", text.failed ? format : text.data);
    channel_notify(workspace->channel, kind == MESSAGE_WARNING ? "window/showMessage" : "window/logMessage", params);
    buffer_free(&text);
}

char *editor_uri(void *context, const char *path)
{
    const Workspace *workspace = context;
    const Document *document = document_by_path(&workspace->documents, path);
    return document ? copy_string(document->uri) : path_to_uri(path);
}

/* A shader that is being built again has nothing to say until it is done, and then it sends its files again. */
static void send_findings(Workspace *workspace, const char *path)
{
    cJSON *params = cJSON_CreateObject();
    char *uri = editor_uri(workspace, path);
    cJSON_AddStringToObject(params, "uri", uri);
    free(uri);
    const Document *document = document_by_path(&workspace->documents, path);
    if (document)
        cJSON_AddNumberToObject(params, "version", document->version);
    cJSON *all = cJSON_AddArrayToObject(params, "diagnostics");
    for (const Shader *shader = workspace->shaders; shader; shader = shader->next) {
        const cJSON *finding = is_settled(shader) ? first_element(shader->findings, path) : NULL;
        for (; finding; finding = finding->next)
            add_distinct(all, cJSON_Duplicate(finding, true));
    }
    channel_notify(workspace->channel, "textDocument/publishDiagnostics", params);
}

void replace_findings(Shader *shader, cJSON *findings)
{
    cJSON *old = shader->findings;
    shader->findings = findings;
    for (const cJSON *file = old ? old->child : NULL; file; file = file->next) {
        if (!member(findings, file->string))
            send_findings(shader->workspace, file->string);
    }
    for (const cJSON *file = findings ? findings->child : NULL; file; file = file->next)
        send_findings(shader->workspace, file->string);
    cJSON_Delete(old);
}

void take_back_findings(Workspace *workspace, const char *path, const char *uri)
{
    bool were_sent = false;
    for (Shader *shader = workspace->shaders; shader; shader = shader->next) {
        were_sent |= first_element(shader->findings, path) != NULL;
        cJSON_DeleteItemFromObjectCaseSensitive(shader->findings, path);
    }
    if (!were_sent)
        return;
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "uri", uri);
    cJSON_AddArrayToObject(params, "diagnostics");
    channel_notify(workspace->channel, "textDocument/publishDiagnostics", params);
}
