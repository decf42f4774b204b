/* Finds an instruction by its text, which is all that a validation layer says of it. Like symbolizing, this reads a
 * module's words alone, so it takes twins of any release, and modules of any compiler. */
#ifndef OPT_REPORTS_QUOTES_H
#define OPT_REPORTS_QUOTES_H

#include "base/span.h"
#include "spirv/job/diagnostic.h"

enum {
    MOST_QUOTED_WORDS = 256,
};

/* As in "%7 = OpLoad %2 %6". */
typedef struct Quote {
    Span opcode;
    uint32_t result; /* 0 if it has none */
    uint32_t count;
    uint32_t words[MOST_QUOTED_WORDS]; /* the others, in order */
} Quote;

/* Reads the instruction at the start of `text`, and returns its length, or 0 if there is none. */
size_t quote_parse(Span text, Quote *quote);

uint32_t quote_hash(const Quote *quote);

/* Gives `read` what quote_hash() would say of each instruction in the module's functions. Returns false instead if it
 * is no module. */
typedef void HashReader(void *context, const uint32_t *hashes, size_t count);
bool hash_instructions(Span module, HashReader *read, void *context);

#define ANY_EXECUTION_MODEL UINT32_MAX

typedef struct QuoteMatch {
    uint32_t index; /* of the instruction in its module */
    Frames frames;
    const char *source_line; /* the text of the first frame's line, or NULL */
    const char *code_hash;
    bool module_has_lines;
} QuoteMatch;

typedef struct QuoteSearch {
    const Quote *quote;
    uint32_t execution_model; /* that the module must have an entry point for */
    bool strips_twin;         /* the module is a twin, and the search is in what shipped beside it */

    /* The match lasts for the call. Returning false ends the search. */
    bool (*found)(void *context, const QuoteMatch *match);
    void *context;
} QuoteSearch;

/* Returns false if it is no module. */
bool find_quote(Span module, const QuoteSearch *search);

#endif
