#include "clients/optimize/single_input.h"

#include "base/io/files.h"
#include "clients/compile/batch.h"
#include "clients/output/diagnostic_log.h"
#include "clients/output/messages.h"

typedef struct Loading {
    SingleInput *input;
    const char *path;
    const char *output;
    ExitStatus status;
} Loading;

static void on_compiled(void *context, size_t index, const Sources *sources, CompilerResult *compiled)
{
    (void)index;
    Loading *loading = context;
    DiagnosticLog log;
    Problem problem;
    log_begin(&log, &(LogSettings){0});
    log_add(&log, loading->path, &compiled->diagnostics);
    log_end(&log, NULL, &problem);
    loading->input->module = buffer_take(&compiled->module);
    loading->input->audience = sources_audience(sources);
    loading->status = compiled->succeeded ? STATUS_DONE : STATUS_REJECTED;
    if (loading->output && sources_include(sources, loading->output)) {
        print_error("the output %s would replace a source", loading->output);
        loading->status = STATUS_USAGE_OR_IO;
    }
}

ExitStatus single_input_load(SingleInput *input, const char *path, const char *output, Options *options)
{
    if (is_source_file(path)) {
        Loading loading = {input, path, output, STATUS_USAGE_OR_IO};
        BatchShader shader = {path, options};
        Batch batch = {&input->compiler, &shader, 1, .strings = &input->strings, on_compiled, &loading};
        return batch_compile(&batch) ? loading.status : STATUS_USAGE_OR_IO;
    }
    int status = read_file(path, &input->module);
    if (status < 0)
        print_error("cannot read %s: %s", path, uv_strerror(status));
    input->audience = audience_of(path);
    return status < 0 ? STATUS_USAGE_OR_IO : STATUS_DONE;
}

void single_input_free(SingleInput *input)
{
    compiler_free(&input->compiler);
    string_list_free(&input->strings);
    buffer_free(&input->module);
}
