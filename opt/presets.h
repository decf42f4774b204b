#ifndef OPT_PRESETS_H
#define OPT_PRESETS_H

typedef struct Preset {
    const char *name;
    const char *text;    /* a pipeline of passes alone */
    const char *opening; /* NULL, or a start of that text which gains nothing from knowing spec constants */
} Preset;

/* Ends with a NULL name. */
extern const Preset presets[];

#endif
