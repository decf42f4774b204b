#include "clients/lsp/lsp.h"

#include "base/io/descriptors.h"
#include "clients/lsp/session.h"

typedef struct LspArguments {
    BuildSettings build;
    const char *root; /* or NULL */
} LspArguments;

static const Flag flags[] = {
    {.heading = "Serving"},
    {"--root", "DIR", flag_text, offsetof(LspArguments, root), .may_be_empty = true,
     .help = "Publish shaders by their paths in DIR (default: the editor's workspace folder)"},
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
    return build_settings_finish(&((LspArguments *)line->arguments)->build, problem);
}

static int run(const CommandLine *line)
{
    LspArguments *arguments = line->arguments;
    return (int)serve_editor(&arguments->build, arguments->root);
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
