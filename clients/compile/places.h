/* From the places that a compiler or its module names to those that a user knows. */
#ifndef CLIENTS_COMPILE_PLACES_H
#define CLIENTS_COMPILE_PLACES_H

#include "clients/compile/compilation.h"

/* Gives the place its file's canonical path, its line's text, and a column if the message tells one. */
void resolve_place(Annotation *place, const Sources *sources, const CompilerResult *compiled, MemoryRegion *memory);

/* The same for every place in the list. */
void resolve_places(DiagnosticList *list, const Sources *sources, const CompilerResult *compiled);

#endif
