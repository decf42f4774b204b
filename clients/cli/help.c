#include "clients/cli/help.h"

#include "opt/optimize.h"

#include <stdio.h>

enum {
    TEXT_COLUMN = 28,
};

static void print_row(const char *name, const char *value, const char *text)
{
    int width = printf("  %s%s%s", name, value ? "=" : "", value ? value : "");
    printf("%*s%s\n", width < TEXT_COLUMN ? TEXT_COLUMN - width : 1, "", text);
}

void print_help(void)
{
    puts("Usage: spvopt [options] IN -o OUT          one module; '-' is stdin or stdout, and OUT may be IN\n"
         "       spvopt [options] IN... -o DIR/      files, and the *.spv files under folders\n"
         "       spvopt [options] --jobs=FILE        one JSON object a line: input, output and options\n"
         "\n"
         "Optimizes SPIR-V, and keeps its debug info true. Without -O or --passes it runs no pass.\n"
         "\n"
         "What to do (presets and passes run in the order given):");
    for (size_t i = 0; step_flag_at(i); i++)
        print_row(step_flag_at(i)->flag, NULL, step_flag_at(i)->help);
    for (size_t i = 0; option_at(i); i++)
        print_row(option_at(i)->flag, option_at(i)->value, option_at(i)->help);

    puts("\nHow to do it:");
    print_row("-j N", NULL, "Work on N modules at once (default: one for each CPU)");
    print_row("--connect", "unix:PATH", "Use the daemon at this address (default: $SPVOPT_SERVER)");
    print_row("--json", NULL, "Print one JSON object for each input on stdout");
    print_row("--list-passes", NULL, "Show the passes that --passes can name");
    print_row("--version", NULL, "Show the version and the build id");
    print_row("-h, --help", NULL, "Show this text");

    puts("\nExit status: 0 done; 1 an input was rejected; 2 usage or I/O error; 3 worth retrying.");
}

void print_passes(void)
{
    PassDescription pass;
    for (size_t i = 0; optimizer_describe_pass(i, &pass); i++)
        printf("%-*s %s\n", TEXT_COLUMN - 1, pass.name, pass.summary);
}
