/* The one table of the daemon's settings. Flags, the configuration file, defaults and --help all follow from it. */
#ifndef SERVER_CONFIG_SETTINGS_H
#define SERVER_CONFIG_SETTINGS_H

#include "base/buffer.h"
#include "server/config/config.h"

typedef enum SettingKind {
    SETTING_SWITCH,  /* bool */
    SETTING_NUMBER,  /* size_t */
    SETTING_BYTES,   /* size_t, which may be written with a unit */
    SETTING_CHOICE,  /* size_t, an index into `choices` */
    SETTING_TEXT,    /* const char * */
    SETTING_PATH,    /* likewise; in a configuration file it is relative to that file */
    SETTING_ADDRESS, /* adds to the addresses */
} SettingKind;

typedef struct Setting {
    const char *name; /* the flag without its dashes, and the key in a file */
    const char *placeholder;
    SettingKind kind;
    size_t offset;       /* in Config */
    const char *initial; /* the default as a user would write it, or NULL */
    const char *help;
    size_t least;
    size_t most;
    const char *const *choices;
    const char *heading; /* of the part of --help that starts here */
} Setting;

/* NULL if there is none of that name. */
const Setting *setting_find(Span name);

/* `value` must last as long as the configuration. A message says what the setting needs, without naming it. */
bool setting_apply(const Setting *setting, const char *value, Config *config, Problem *problem);

void settings_apply_defaults(Config *config);
void settings_print_help(void);

#endif
