/* The files that a build has read, for a depfile in the form that Make and Ninja take. */
#ifndef CLIENTS_BUILD_DEPENDENCIES_H
#define CLIENTS_BUILD_DEPENDENCIES_H

#include "base/digest.h"
#include "base/problem.h"
#include "clients/compile/sources.h"

/* All zeroes is none. */
typedef struct Dependencies {
    DigestIndex by_path;
    LinkedList paths;
} Dependencies;

/* The path is canonical. */
void dependencies_add(Dependencies *dependencies, const char *path);
void dependencies_add_sources(Dependencies *dependencies, const Sources *sources);

/* Refuses to replace one of the files themselves. */
bool write_depfile(const Dependencies *dependencies, const char *path, const char *target, Problem *problem);

void dependencies_free(Dependencies *dependencies);

#endif
