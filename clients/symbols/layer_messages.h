/* Finds the instructions that the Khronos validation layer quotes in a log. An engine may prefix the layer's lines,
 * join them or escape them, so nothing here depends on where a line starts. */
#ifndef CLIENTS_SYMBOLS_LAYER_MESSAGES_H
#define CLIENTS_SYMBOLS_LAYER_MESSAGES_H

#include "base/sha256.h"
#include "opt/reports/quotes.h"

enum {
    /* Whatever is recognized is shorter than this. */
    LONGEST_PHRASE = 4096,
    FILE_NAME_SIZE = 256,
};

/* What a message says of the module. */
typedef struct ModuleClues {
    uint32_t execution_model;       /* or ANY_EXECUTION_MODEL */
    char code_hash[HASH_TEXT_SIZE]; /* from the name that the engine gave it, or empty */
    char twin_name[FILE_NAME_SIZE]; /* likewise, and without its folder */
} ModuleClues;

typedef struct Mention {
    Span text; /* of the instruction */
    ModuleClues clues;
    bool is_labelled; /* the layer calls it an instruction. Otherwise it only looks like one */
} Mention;

/* Set the first two, and zero the rest. */
typedef struct MessageScanner {
    void (*found)(void *context, const Mention *mention);
    void *context;

    ModuleClues clues;
    unsigned clue_lines;    /* for how many more lines the clues hold */
    unsigned message_lines; /* likewise, the text may be that of a message */
} MessageScanner;

/* Looks at what starts in the first `limit` bytes of a piece of a line. Returns how many bytes it is done with. */
size_t scan_text(MessageScanner *scanner, Span text, size_t limit);

void scan_line_end(MessageScanner *scanner);

#endif
