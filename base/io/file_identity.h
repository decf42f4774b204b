/* Tells whether two paths name one file, whether or not it exists yet. */
#ifndef BASE_IO_FILE_IDENTITY_H
#define BASE_IO_FILE_IDENTITY_H

/* Remembers the folder of the last path, which the next one usually shares. All zeroes is empty. */
typedef struct FolderMemo {
    char *folder;
    char *canonical;
} FolderMemo;

/* A text that is equal for two paths if replacing the one would change the other. "-" is stdin. Gives NULL for a pipe
 * or a device, which is never replaced. The caller frees the text. */
char *file_identity(FolderMemo *memo, const char *path);

void folder_memo_free(FolderMemo *memo);

#endif
