/* validate_files TARGET_ENV|- FILE...
 *
 * Validates many modules in one process, debug info included. Prints a line for each: its name, a tab, and then
 * "valid", or "invalid" or "unsupported" with the code and message. */
#include "debuginfo/lift/validate.h"
#include "spirv/binary/reader.h"
#include "spirv/invariants/invariants.h"
#include "spirv/validate/validate.h"

#include <stdio.h>
#include <stdlib.h>

static void validate(Job *job, const uint8_t *bytes, size_t size, const ValidateOptions *options)
{
    if (setjmp(job->on_failure)) {
        printf("%s\t%s\t%s\n", job->failure == FAILURE_INVALID ? "invalid" : "unsupported", job->error.code,
               job->error_message);
        return;
    }
    Input *input = input_scan(job, (Span){(const char *)bytes, size});
    Module *module = read_module(input);
    const DebugInfo *info = debug_lift(input, module, DETAIL_NONE);
    check_invariants(module);
    validate_module(input, module, options);
    debug_validate(input, info);
    puts("valid");
}

int main(int count, char **arguments)
{
    enum {
        LARGEST_FILE = 64 << 20
    };
    static uint8_t bytes[LARGEST_FILE];
    static Job job;
    ValidateOptions options = validate_options_for(count > 1 ? arguments[1] : NULL);
    job_init(&job, 0);
    for (int i = 2; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        if (!file) {
            perror(arguments[i]);
            return EXIT_FAILURE;
        }
        size_t size = fread(bytes, 1, sizeof bytes, file);
        (void)fclose(file);
        printf("%s\t", arguments[i]);
        validate(&job, bytes, size, &options);
        job_reset(&job, 0);
    }
    return EXIT_SUCCESS;
}
