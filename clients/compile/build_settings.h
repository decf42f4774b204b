/* The flags that `spvopt watch` and `spvopt lsp` share. They alone choose the compiler, since a command from a
 * stranger's checkout would run on opening it. */
#ifndef CLIENTS_COMPILE_BUILD_SETTINGS_H
#define CLIENTS_COMPILE_BUILD_SETTINGS_H

#include "clients/compile/compiler.h"
#include "clients/flags/connect_flags.h"

/* The options that the command line gave, which win over a manifest's. */
typedef struct OptionOverrides {
    Options options;
    bool has_debug_info; /* whose default may be given too */
    StringList defines;  /* the compiler's own list */
} OptionOverrides;

OptionOverrides option_overrides(const CommandLine *line, const Options *given, const Compiler *compiler);

typedef struct BuildSettings {
    Compiler compiler;
    Options options;
    OptionOverrides overrides;
    const char *channel; /* or NULL */
    ConnectFlags connect;
    Endpoint endpoint; /* from `connect` */
} BuildSettings;

extern const Flag compiler_flags[]; /* for a Compiler */
extern const Flag build_flags[];

/* Fills in the defaults, and checks the whole. */
bool build_settings_finish(const CommandLine *line, BuildSettings *settings, Problem *problem);
void build_settings_free(BuildSettings *settings);

#endif
