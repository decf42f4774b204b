/* The flags that `spvopt watch` and `spvopt lsp` share. They are the only settings: no file of a project is read for
 * any, since a compiler command from a stranger's checkout would run on opening it. */
#ifndef CLIENTS_COMPILE_BUILD_SETTINGS_H
#define CLIENTS_COMPILE_BUILD_SETTINGS_H

#include "clients/compile/compiler.h"
#include "clients/flags/connect_flags.h"

typedef struct BuildSettings {
    Compiler compiler;
    Options options;
    const char *channel; /* or NULL */
    ConnectFlags connect;
    Endpoint endpoint; /* from `connect` */
} BuildSettings;

extern const Flag compiler_flags[]; /* for a Compiler */
extern const Flag build_flags[];

/* Fills in the defaults, and checks the whole. */
bool build_settings_finish(BuildSettings *settings, Problem *problem);
void build_settings_free(BuildSettings *settings);

#endif
