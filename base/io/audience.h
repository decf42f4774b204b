/* Who may read a file. What the command writes holds its input's code or source, so it has no wider audience.
 * Windows shows no modes, so there a new file takes its folder's access list, as any program's does. */
#ifndef BASE_IO_AUDIENCE_H
#define BASE_IO_AUDIENCE_H

#include <stdint.h>
#include <uv.h>

typedef enum Readers {
    READERS_EVERYONE,
    READERS_GROUP,
    READERS_OWNER,
} Readers;

/* All zeroes is everyone. */
typedef struct Audience {
    Readers readers;
    uint64_t group; /* for READERS_GROUP */
    uint64_t owner; /* of the input, if not everyone may read it. Otherwise 0, which needs no file given to it */
} Audience;

/* Call it before any thread starts, since the umask can be read only by changing it. */
void audience_begin(void);

/* Of a file, or of stdin for "-". A pipe or a device sets no limit. */
Audience audience_of(const char *path);

Audience audience_in_common(Audience a, Audience b);

/* Opens a new, private `file` to as much of the audience as `old_mode` allows, or the umask if that is 0. */
void audience_admit(Audience audience, uv_file file, uint64_t old_mode);

#endif
