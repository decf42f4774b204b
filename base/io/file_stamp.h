/* Tells whether a file may have changed, without reading it again. */
#ifndef BASE_IO_FILE_STAMP_H
#define BASE_IO_FILE_STAMP_H

#include <stdbool.h>
#include <stdint.h>

/* All zeroes stands for a file that does not exist. */
typedef struct FileStamp {
    uint64_t device;
    uint64_t inode;
    uint64_t size;
    int64_t changed_ns; /* the ctime, which unlike the mtime no program can set back */
    bool is_racy;       /* the file had only just changed, so one more change might get the same time */
} FileStamp;

/* Call it before the file is read. */
FileStamp file_stamp(const char *path);

/* The first misses a change within the tick of a racy stamp, and the second assumes one. */
bool file_has_changed(const char *path, const FileStamp *earlier);
bool file_may_have_changed(const char *path, const FileStamp *earlier);

#endif
