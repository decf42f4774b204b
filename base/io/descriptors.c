#include "base/io/descriptors.h"

enum {
    LARGEST_TRANSFER = 1 << 30, /* libuv returns the count as an int */
    RETRY_DELAY_MS = 1,
};

static uv_buf_t transfer(char *data, size_t size)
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
    uv_buf_t piece = transfer(room, size);
    int count = 0;
    do {
        uv_fs_t request;
        count = uv_fs_read(NULL, &request, file, &piece, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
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
        uv_fs_t request;
        uv_buf_t piece = transfer((char *)bytes.data, bytes.size);
        int count = uv_fs_write(NULL, &request, file, &piece, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        if (count >= 0)
            bytes = span_after(bytes, (size_t)count);
        else if (!should_retry(count))
            return count;
    }
    return 0;
}
