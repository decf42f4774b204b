#ifndef OPT_PRESETS_H
#define OPT_PRESETS_H

#include <stdbool.h>

typedef struct Preset {
    const char *name;
    const char *text;    /* a pipeline of passes alone */
    const char *opening; /* NULL, or a start of that text which gains nothing from knowing spec constants */
    bool legalizes;      /* what is still illegal at the end of the pipeline is an error */
} Preset;

/* Ends with a NULL name. */
extern const Preset presets[];

#endif
