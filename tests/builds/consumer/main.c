/* Optimizes a small module from stdin to stdout. */
#include <spvopt.h>
#include <stdio.h>

static spvopt_result *optimize(const void *module, size_t size, const char *address)
{
#ifdef USES_CLIENT
    spvopt_client *client = spvopt_client_create(address, NULL, NULL);
    spvopt_result *result = spvopt_client_optimize(client, module, size, NULL);
    spvopt_client_destroy(client);
    return result;
#else
    (void)address;
    return spvopt_optimize(module, size, NULL);
#endif
}

int main(int argc, char **argv)
{
    static char module[1 << 16];
    size_t size = fread(module, 1, sizeof module, stdin);
    spvopt_result *result = optimize(module, size, argv[argc - 1]);
    const uint32_t *code = spvopt_result_code(result, &size);
    bool written = code && fwrite(code, 1, size, stdout) == size;
    spvopt_result_destroy(result);
    return !written;
}
