#include "base/os/host_state.h"
#include "clients/lib/options.h"
#include "clients/lib/result.h"
#include "protocol/answer/operations.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_IDLE_READINGS = 64,
};

/* An Optimizer that has read the module serves one thread at a time. A thread that finds none idle reads the module
 * again, and leaves its own for the next. */
struct spvopt_module {
    char *input;
    size_t size;
    spvopt_options *options;
    _Atomic(Optimizer *) idle[MOST_IDLE_READINGS];
};

const char *spvopt_version(void)
{
    return optimizer_version();
}

const char *spvopt_build_id(void)
{
    return optimizer_build_id();
}

static spvopt_result *copy_result(Optimizer *optimizer, const Result *result, const spvopt_options *options)
{
    Options values = options_values(options);
    Extras extras = options && options->wants_code_hash ? WITH_RAW_TEXT | WITH_CODE_HASH : WITH_RAW_TEXT;
    Answer answer = result_to_answer(optimizer, result, &values, extras);
    const OwnedDiagnostic *error = diagnostics_first_error(&answer.diagnostics);
    if (answer.code != RPC_OK && error)
        answer.message = error->headline.message; /* which is whole, and has the module's own bytes */
    return result_create(status_of_code(answer.code), answer);
}

typedef const Result *Work(Optimizer *optimizer, Span input, const Options *options);

static spvopt_result *work_once(Work *work, const void *spirv, size_t size, const spvopt_options *options)
{
    Optimizer *optimizer = optimizer_create(0);
    if (!optimizer)
        return result_out_of_memory();
    Options values = options_values(options);
    HostState host = host_state_set_aside();
    spvopt_result *result = copy_result(optimizer, work(optimizer, (Span){spirv, spirv ? size : 0}, &values), options);
    host_state_restore(&host);
    optimizer_destroy(optimizer);
    return result;
}

spvopt_result *spvopt_optimize(const void *spirv, size_t size, const spvopt_options *options)
{
    return work_once(optimizer_run, spirv, size, options);
}

spvopt_result *spvopt_validate(const void *spirv, size_t size, const spvopt_options *options)
{
    return work_once(optimizer_validate, spirv, size, options);
}

static const Result *read_into(Optimizer *optimizer, const spvopt_module *module)
{
    HostState host = host_state_set_aside();
    const Result *result = optimizer_prepare(optimizer, (Span){module->input, module->size}, &module->options->values);
    host_state_restore(&host);
    return result;
}

static spvopt_result *fill_module(spvopt_module *module, const void *spirv, size_t size, const spvopt_options *options)
{
    Optimizer *optimizer = optimizer_create(0);
    module->idle[0] = optimizer;
    module->options = options_copy(options);
    module->size = spirv ? size : 0;
    module->input = malloc(module->size + 1);
    if (!optimizer || !module->options || !module->input)
        return result_out_of_memory();
    if (spirv)
        memcpy(module->input, spirv, size);
    return copy_result(optimizer, read_into(optimizer, module), NULL);
}

spvopt_module *spvopt_module_read(const void *spirv, size_t size, const spvopt_options *options, spvopt_result **report)
{
    spvopt_module *module = calloc(1, sizeof *module);
    spvopt_result *result = module ? fill_module(module, spirv, size, options) : result_out_of_memory();
    if (result->status != SPVOPT_OK) {
        spvopt_module_destroy(module);
        module = NULL;
    }
    if (report)
        *report = result;
    else
        result_free(result);
    return module;
}

static Optimizer *borrow_reading(spvopt_module *module)
{
    Optimizer *optimizer = NULL;
    for (size_t i = 0; !optimizer && i < MOST_IDLE_READINGS; i++)
        optimizer = atomic_exchange(&module->idle[i], NULL);
    if (!optimizer && (optimizer = optimizer_create(0)))
        read_into(optimizer, module); /* if that fails, the variant tries again and reports it */
    return optimizer;
}

static void return_reading(spvopt_module *module, Optimizer *optimizer)
{
    for (size_t i = 0; optimizer && i < MOST_IDLE_READINGS; i++)
        optimizer = atomic_exchange(&module->idle[i], optimizer);
    optimizer_destroy(optimizer);
}

spvopt_result *spvopt_module_specialize(const spvopt_module *module, const char *constants)
{
    spvopt_module *shared = (spvopt_module *)module; /* only its atomic slots change */
    Optimizer *optimizer = borrow_reading(shared);
    if (!optimizer)
        return result_out_of_memory();
    HostState host = host_state_set_aside();
    const Result *variant = optimizer_run_variant(optimizer, constants && *constants ? constants : NULL);
    spvopt_result *result = copy_result(optimizer, variant, module->options);
    host_state_restore(&host);
    return_reading(shared, optimizer);
    return result;
}

void spvopt_module_destroy(spvopt_module *module)
{
    if (!module)
        return;
    for (size_t i = 0; i < MOST_IDLE_READINGS; i++)
        optimizer_destroy(module->idle[i]);
    spvopt_options_destroy(module->options);
    free(module->input);
    free(module);
}
