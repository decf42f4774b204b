#include "clients/flags/help.h"

#include "clients/flags/spirv_opt_flags.h"
#include "opt/optimize.h"
#include "protocol/diagnostics.h"

#include <stdio.h>

enum {
    TEXT_COLUMN = 32,
};

static void print_row(const char *name, const char *value, const char *text)
{
    int width = printf("  %s%s%s", name, value ? "=" : "", value ? value : "");
    bool fits = width < TEXT_COLUMN;
    printf("%s%*s%s\n", fits ? "" : "\n", fits ? TEXT_COLUMN - width : TEXT_COLUMN, "", text);
}

void print_help(void)
{
    puts("Usage: spvopt [options] IN -o OUT          one module; '-' is stdin or stdout, and OUT may be IN\n"
         "       spvopt [options] IN... -o DIR/      files, and the *.spv files under folders\n"
         "       spvopt validate [options] IN...     check files or folders against the rules of SPIR-V\n"
         "       spvopt lint [options] IN...         give the warnings alone\n"
         "       spvopt [options] --jobs=FILE        one JSON object a line: input, output and options\n"
         "       spvopt report [options] IN -o PAGE  an HTML page on what -O, or the given passes, did\n"
         "       spvopt symbolize SHIPPED|HASH --symbols=DIR [--json] LOCATION...\n"
         "                                           the source of each %ID, index:INSTRUCTION or offset:WORD\n"
         "       spvopt status [--connect=ADDRESS] [--json]\n"
         "                                           what a daemon is doing\n"
         "       spvopt watch [options] DIR          compile, optimize and publish on each save; see watch --help\n"
         "       spvopt lsp [options]                a language server for editors; see lsp --help\n"
         "       spvopt help                         this text\n"
         "\n"
         "Optimizes SPIR-V, and keeps its debug info true. Without -O or --passes it runs no pass.\n"
         "It takes spirv-opt's flags too.\n"
         "\n"
         "What to do (presets and passes run in the order given):");
    for (size_t i = 0; step_flag_at(i); i++)
        print_row(step_flag_at(i)->flag, NULL, step_flag_at(i)->help);
    for (size_t i = 0; option_at(i); i++)
        print_row(option_at(i)->flag, option_at(i)->value, option_at(i)->help);
    print_row("-Oconfig", "FILE", "Take more flags from a file");
    print_row("@FILE", NULL, "Take more arguments from a response file");
    print_row("--flagfile", "FILE", "The same, with one argument a line and no quoting");

    puts("\nDiagnostics (report takes only the -W flags):");
    print_row("-WCODE, -Wno-CODE", NULL, "Switch a code, or 'all', on or off");
    print_row("-Werror, -Werror=CODE", NULL, "Make all warnings errors, or one; -Wno-error=CODE exempts one");
    print_row("--list-warnings", NULL, "Show the codes");
    print_row("--diagnostics-format", "text|json|sarif", "Text goes to stderr, and the others to stdout");
    print_row("--diagnostics-output", "FILE", "Write them to this file instead");
    print_row("--color", "auto|always|never", "The default is colour on a terminal, unless $NO_COLOR is set");

    puts("\nHow to do it (not for report):");
    print_row("--symbols", "DIR", "Put debug twins in this folder, instead of beside their modules");
    print_row("-j N", NULL, "Work on N modules at once (default: one for each CPU)");
    print_row("--json", NULL, "Print one JSON object for each input on stdout");
    print_row("--time-report", NULL, "Print the time that each pass takes on stderr");
    print_row("--print-all", NULL, "Print the module before each pass and after the last on stderr");
    print_row("--list-passes", NULL, "Show the passes with their settings, and the presets");
    print_row("--list-spirv-opt-flags", NULL, "Show what becomes of each flag of spirv-opt");
    print_row("--persistent_worker", NULL, "Serve Bazel's JSON work requests on stdin and stdout");
    print_row("--version", NULL, "Show the version and the build id");
    print_row("-h, --help", NULL, "Show this text");

    puts("\nThrough a daemon:");
    print_row("--connect", "ADDRESS",
              "auto, unix:PATH, or tcp, tls, http or https://HOST:PORT (default: $SPVOPT_SERVER)");
    print_row("--token-file", "FILE", "Holds the token for a network address (default: $SPVOPT_TOKEN)");
    print_row("--tls-ca", "FILE", "Trust these authorities, not the system's (default: $SPVOPT_TLS_CA)");
    print_row("--priority", "interactive|batch", "The default is batch for more than one job");
    print_row("--timeout", "SECONDS", "Stop a job that takes longer, and leave a daemon that is silent for longer");
    print_row("--retries", "N", "Try again so often when it is busy or lost (default: 10)");
    print_row("--fallback", NULL, "Then do the remaining jobs in this process");

    puts("\nExit status: 0 done; 1 an input was rejected; 2 usage or I/O error; 3 worth retrying.");
}

static void print_settings(size_t pass)
{
    uint32_t initial = 0;
    size_t count = 0;
    for (const char *name; (name = optimizer_describe_setting(pass, count, &initial)); count++)
        printf("%s%s=%u", count > 0 ? "," : " {", name, initial);
    puts(count > 0 ? "}" : "");
}

void print_passes(void)
{
    PassDescription step;
    for (size_t i = 0; optimizer_describe_pass(i, &step); i++) {
        printf("%-*s  %s", TEXT_COLUMN - 2, step.name, step.summary);
        print_settings(i);
    }
    for (size_t i = 0; optimizer_describe_preset(i, &step); i++)
        printf("%-*s  Preset: %s\n", TEXT_COLUMN - 2, step.name, step.summary);
}

void print_warnings(void)
{
    CodeDescription code;
    for (size_t i = 0; optimizer_describe_code(i, &code); i++)
        printf("%-*s  %-7s  %s\n", TEXT_COLUMN - 2, code.code,
               code.is_on_by_default ? severity_name(code.severity) : "off", code.summary);
}

void print_spirv_opt_flags(void)
{
    static const char *const status_names[] = {
        [FLAG_NATIVE] = "native",
        [FLAG_MAPPED] = "mapped",
        [FLAG_IMPLIED] = "implied",
        [FLAG_REFUSED] = "refused",
    };
    for (size_t i = 0; spirv_opt_flag_at(i); i++) {
        const SpirvOptFlag *flag = spirv_opt_flag_at(i);
        printf("%-44s %s", flag->flag, status_names[flag->status]);
        if (flag->steps)
            printf(" --passes=%s", flag->steps);
        if (flag->option)
            printf(" %s", flag->option);
        puts("");
    }
}
