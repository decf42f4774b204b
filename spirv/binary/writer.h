/* Turns the IR back into a binary.
 *
 * Real code is numbered first, in an order that follows from the code alone, and debug info takes the ids after it. An
 * id therefore names the same instruction with and without debug info. Types, constants, strings and imports are
 * written only if something names them. */
#ifndef SPIRV_BINARY_WRITER_H
#define SPIRV_BINARY_WRITER_H

#include "spirv/binary/input.h"

typedef enum Section {
    SECTION_IMPORTS,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_ANNOTATIONS,
    SECTION_GLOBALS,
    SECTION_CODE,
    SECTION_COUNT,
} Section;

typedef struct Writer Writer;

/* How debug info gets its turn. Every call comes after real code has been numbered. The last two may be NULL. */
typedef struct Annotator {
    void *context;
    void (*begin_module)(void *context, Writer *writer);
    void (*before_function)(void *context, Function *function);
    void (*before_inst)(void *context, Inst *inst); /* each of a block's body; a merge goes with its terminator */
} Annotator;

typedef struct Written {
    const uint32_t *words;
    uint32_t word_count;
    uint32_t id_bound;
    uint32_t real_instructions; /* inside functions */
} Written;

/* Adds the blocks of cfg_add_stubs(), so no pass may run afterwards. */
Written write_module(Module *module, const Annotator *annotator);

/* If `input`, from which the module was read, has canonical ids, the output will too. That lets such a module be
 * stripped. No pass may run before or afterwards. */
void writer_keep_canonical_ids(Module *module, const Input *input);

/* The id of anything that real code uses, or 0. */
uint32_t writer_real_id(const Writer *writer, const Inst *inst);

/* What real code uses, in the order in which it was numbered. */
Insts writer_real_insts(const Writer *writer);

/* The id of `inst`. A type, constant, string or import that nothing had named is declared now. */
uint32_t writer_id(Writer *writer, Inst *inst);
uint32_t writer_new_id(Writer *writer);

/* Appends an instruction with `count` words after its first, and returns those for the caller to fill. They are valid
 * until the next call to the writer, so get the ids first. */
uint32_t *writer_emit(Writer *writer, Section section, uint32_t op, uint32_t count);

/* Appends an instruction made of `count` words and then a string. */
void writer_emit_text(Writer *writer, Section section, uint32_t op, const uint32_t *words, uint32_t count,
                      const char *text);

/* Notes that an OpExtInstWithForwardRefsKHR was emitted, which needs an extension. */
void writer_allow_forward_references(Writer *writer);

#endif
