/* What the optimizer has to say about a module. */
#ifndef SPIRV_JOB_DIAGNOSTIC_H
#define SPIRV_JOB_DIAGNOSTIC_H

#include <stdint.h>

typedef enum Severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_REMARK,
} Severity;

#define NO_WORD_OFFSET UINT32_MAX

/* What is unknown is NULL or 0. The texts are the module's own, and can hold any byte but NUL. */
typedef struct Frame {
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t column;
} Frame;

typedef struct Frames {
    const Frame *items; /* innermost first */
    uint32_t count;
} Frames;

/* A place, and what is said of it: one step in the explanation of a diagnostic, and in an answer also a headline or a
 * frame. The fields are as in Diagnostic. */
typedef struct Annotation {
    const char *message;  /* NULL in a frame */
    const char *function; /* only in a frame */
    const char *file;
    uint32_t line;
    uint32_t column;
    uint32_t word_offset;
    const char *source_line;
    const char *instruction;
} Annotation;

typedef struct Diagnostic {
    Severity severity;
    const char *code;     /* stable, kebab-case */
    const char *message;  /* may quote the module's strings, so it can hold any byte but NUL */
    const char *file;     /* NULL where unknown; the module's own text, like `message` */
    uint32_t line;        /* 0 where unknown */
    uint32_t column;      /* 0 where unknown */
    uint32_t word_offset; /* in the input, or NO_WORD_OFFSET */

    const char *source_line; /* the text of `line` without its line break, or NULL if the module does not embed it */
    const char *instruction; /* the one at `word_offset` as text, where the line is unknown; or NULL */
    Frames inlined_at;       /* the calls that lead here, inlined or not */
    const Annotation *notes;
    uint32_t note_count;
} Diagnostic;

#endif
