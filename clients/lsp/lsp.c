#include "clients/lsp/lsp.h"

#include "base/io/descriptors.h"
#include "clients/lsp/session.h"
#include "clients/output/messages.h"

#include <stdio.h>

static void print_lsp_help(void)
{
    puts("Usage: spvopt lsp [options]\n"
         "\n"
         "A language server, which an editor starts and talks to on stdin and stdout. It shows the compiler's errors,\n"
         "spvopt's warnings, instruction counts and variables that are optimized away. With a daemon it publishes on\n"
         "save.\n"
         "\n"
         "Options:\n"
         "  --root=DIR                    Publish shaders by their paths in DIR (default: the editor's folder)\n"
         "  --remarks                     Also show what was not unrolled, inlined or promoted, and what was removed");
    puts(build_settings_help);
}

static bool read_argument(BuildSettings *settings, const char **root, CommandLine *line, Problem *problem)
{
    if (line->current[0] != '-')
        return refuse(problem, "lsp takes no '%s': the editor names the files", line->current);
    if (command_line_has(line, "--root"))
        return command_line_text(line, "--root", root, problem);
    /* VS Code's client adds these two. */
    return command_line_is(line, "--stdio") || span_starts_with(span_of(line->current), "--clientProcessId=") ||
           build_settings_read_flag(settings, line, problem);
}

static bool read_arguments(BuildSettings *settings, const char **root, char **argv, Problem *problem)
{
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (!read_argument(settings, root, &line, problem))
            return false;
    }
    if (settings->wants_help)
        return true;
    if (uv_guess_handle(STANDARD_INPUT) == UV_TTY)
        return refuse(problem, "lsp is for an editor to start; see spvopt lsp --help");
    return build_settings_finish(settings, problem);
}

ExitStatus lsp_command(char **argv)
{
    BuildSettings settings = {0};
    const char *root = NULL;
    Problem problem;
    ExitStatus status = STATUS_DONE;
    if (!read_arguments(&settings, &root, argv, &problem)) {
        print_error("%s", problem.text);
        status = STATUS_USAGE_OR_IO;
    } else if (settings.wants_help) {
        print_lsp_help();
    } else {
        status = serve_editor(&settings, root);
    }
    build_settings_free(&settings);
    return status;
}
