/* What the optimizer has to say about a module. */
#ifndef SPIRV_DIAGNOSTIC_H
#define SPIRV_DIAGNOSTIC_H

#include <stdint.h>

typedef enum Severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_REMARK,
} Severity;

#define NO_WORD_OFFSET UINT32_MAX

typedef struct Diagnostic {
    Severity severity;
    const char *code;     /* stable, kebab-case */
    const char *message;  /* may quote the module's strings, so it can hold any byte but NUL */
    const char *file;     /* NULL where unknown; the module's own text, like `message` */
    uint32_t line;        /* 0 where unknown */
    uint32_t column;      /* 0 where unknown */
    uint32_t word_offset; /* in the input, or NO_WORD_OFFSET */
} Diagnostic;

#endif
