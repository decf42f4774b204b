/* Fixes the spec constants that the options give values for, sets the new defaults that they give, and folds what has
 * become known. The other spec constants stay open. */
#include "opt/edit/spec.h"
#include "opt/fold/spec_values.h"
#include "opt/transforms/spec_constants.h"

typedef struct Request {
    SpecValues fixed;
    SpecValues defaults;
} Request;

static _Noreturn void refuse(Job *job, const Inst *spec, const SpecValue *value)
{
    const Inst *type = spec->type;
    if (type->op == SpvOpTypeBool)
        job_fail(job, FAILURE_INVALID, "bad-spec-value", spec->word_offset,
                 "spec constant %u is a boolean, and %.80s does not fit", value->id, value->text);
    const char *kind = type->op == SpvOpTypeFloat ? "a float"
                       : literal(type, 1)         ? "a signed integer"
                                                  : "an unsigned integer";
    job_fail(job, FAILURE_INVALID, "bad-spec-value", spec->word_offset,
             "spec constant %u is %s of %u bits, and %.80s does not fit", value->id, kind, scalar_width(type),
             value->text);
}

static Inst *given_value(Module *module, SpecValues values, const Inst *spec)
{
    const Inst *id = find_decoration(spec, SpvDecorationSpecId);
    SpecValue *value = id ? spec_values_find(values, decoration_value(id)) : NULL;
    if (!value)
        return NULL;
    value->was_used = true;
    uint64_t bits = 0;
    if (!spec_value_bits(module, value, spec->type, &bits))
        refuse(module->job, spec, value);
    return constant_scalar(module, spec->type, bits);
}

static Inst *choose(Pass *pass, Inst *spec, void *context)
{
    const Request *request = context;
    Inst *new_default = given_value(pass->module, request->defaults, spec);
    if (new_default && pass_step(pass))
        edit_set_spec_default(pass, spec, new_default);
    return given_value(pass->module, request->fixed, spec);
}

static void warn_of_unused(Job *job, SpecValues values)
{
    for (uint32_t i = 0; i < values.count; i++) {
        if (!values.items[i].was_used)
            job_warn(job, "unknown-spec-id", NO_WORD_OFFSET, "the module has no spec constant %u", values.items[i].id);
    }
}

static void run(Pass *pass)
{
    Job *job = pass->module->job;
    Request request = {.fixed = spec_values_parse(job, pass->options->spec_constants),
                       .defaults = spec_values_parse(job, pass->options->spec_defaults)};
    resolve_spec_constants(pass, choose, &request);
    warn_of_unused(job, request.fixed);
    warn_of_unused(job, request.defaults);
}

const PassInfo pass_specialize = {
    .name = "specialize",
    .summary = "Fix spec constants at the values of --specialize, and set new defaults",
    .run = run,
    .is_essential = true,
};
