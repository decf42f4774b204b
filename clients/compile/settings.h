/* The flags that `spvopt watch` and `spvopt lsp` share. They are the only settings: no file of a project is read for
 * any, since a compiler command from a stranger's checkout would run on opening it. */
#ifndef CLIENTS_COMPILE_SETTINGS_H
#define CLIENTS_COMPILE_SETTINGS_H

#include "clients/compile/compiler.h"
#include "clients/flags/connect_flags.h"

/* All zeroes is the default. */
typedef struct BuildSettings {
    Compiler compiler;
    Options options;
    const char *channel; /* or NULL */
    ConnectFlags connect;
    Endpoint endpoint; /* from `connect` */
    bool wants_help;
    StringList strings;
} BuildSettings;

/* Reads the current argument. An unknown flag is a problem. */
bool build_settings_read_flag(BuildSettings *settings, CommandLine *line, Problem *problem);

/* Fills in the defaults, and checks the whole. */
bool build_settings_finish(BuildSettings *settings, Problem *problem);
void build_settings_free(BuildSettings *settings);

/* The lines of --help for these flags. */
extern const char build_settings_help[];

#endif
