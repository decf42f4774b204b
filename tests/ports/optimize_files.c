/* Optimizes each file with libspvopt, and writes the module, or else the error, to FILE.out.
 *
 *   optimize_files [NAME=VALUE]... FILE...
 *
 * With HAS_CLIENT, the daemon that $SPVOPT_SERVER names does the work. */
#include <spvopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FILE = 64 << 20,
    LONGEST_PATH = 4096,
};

static spvopt_result *optimize(const char *module, size_t size, const spvopt_options *options)
{
#ifdef HAS_CLIENT
    spvopt_client *client = spvopt_client_create(getenv("SPVOPT_SERVER"), NULL, NULL);
    spvopt_result *result = spvopt_client_optimize(client, module, size, options);
    spvopt_client_destroy(client);
    return result;
#else
    return spvopt_optimize(module, size, options);
#endif
}

static bool write_result(const char *input_path, const spvopt_result *result)
{
    char path[LONGEST_PATH];
    (void)snprintf(path, sizeof path, "%s.out", input_path);
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    size_t size = 0;
    const uint32_t *code = spvopt_result_code(result, &size);
    bool is_written = code ? fwrite(code, 1, size, file) == size : fputs(spvopt_result_error(result), file) >= 0;
    return fclose(file) == 0 && is_written;
}

static bool optimize_file(const char *path, const spvopt_options *options)
{
    static char module[LARGEST_FILE];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(module, 1, sizeof module, file);
    (void)fclose(file);
    spvopt_result *result = optimize(module, size, options);
    bool is_written = write_result(path, result);
    spvopt_result_destroy(result);
    return is_written;
}

int main(int argc, char **argv)
{
    spvopt_options *options = spvopt_options_create();
    bool is_done = true;
    for (int i = 1; is_done && i < argc; i++) {
        char *equals = strchr(argv[i], '=');
        if (equals)
            *equals = '\0';
        is_done =
            equals ? spvopt_options_set(options, argv[i], equals + 1) == SPVOPT_OK : optimize_file(argv[i], options);
        if (!is_done)
            (void)fprintf(stderr, "%s failed. %s\n", argv[i], spvopt_options_error(options));
    }
    spvopt_options_destroy(options);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
