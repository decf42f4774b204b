#include "base/io/descriptors.h"

enum {
    LARGEST_TRANSFER = 1 << 30, /* libuv returns the count as an int */
    RETRY_DELAY_MS = 1,
};

uv_buf_t io_piece(char *data, size_t size)
{
    return uv_buf_init(data, size < LARGEST_TRANSFER ? (unsigned)size : LARGEST_TRANSFER);
}

/* Another process that shares the file may have made it non-blocking. */
static bool should_retry(int status)
{
    if (status == UV_EAGAIN)
        uv_sleep(RETRY_DELAY_MS);
    return status == UV_EAGAIN || status == UV_EINTR;
}

ssize_t file_read_some(uv_file file, char *room, size_t size)
{
    uv_buf_t piece = io_piece(room, size);
    int count = 0;
    do {
        uv_fs_t request;
        count = fs_finish(&request, uv_fs_read(NULL, &request, file, &piece, 1, -1, NULL));
    } while (should_retry(count));
    return count;
}

int file_read_exactly(uv_file file, char *room, size_t size)
{
    for (size_t filled = 0; filled < size;) {
        ssize_t count = file_read_some(file, room + filled, size - filled);
        if (count <= 0)
            return count == 0 ? UV_EOF : (int)count;
        filled += (size_t)count;
    }
    return 0;
}

int file_write_all(uv_file file, Span bytes)
{
    while (bytes.size > 0) {
        int count = os_write_some(file, io_piece((char *)bytes.data, bytes.size));
        if (count >= 0)
            bytes = span_after(bytes, (size_t)count);
        else if (!should_retry(count))
            return count;
    }
    return 0;
}

uv_file file_open(const char *path, int flags, int mode)
{
    return os_open(path, flags, mode);
}

int file_close(uv_file file, int status)
{
    uv_fs_t request;
    int closed = fs_finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return status < 0 ? status : closed;
}
