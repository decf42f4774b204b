#include "clients/lib/result.h"

static const uint32_t *show_words(Span words, size_t *size)
{
    if (size)
        *size = words.size;
    return words.size > 0 ? (const void *)words.data : NULL;
}

spvopt_status spvopt_result_status(const spvopt_result *result)
{
    return result->status;
}

const char *spvopt_result_error(const spvopt_result *result)
{
    return result->answer.message ? result->answer.message : "";
}

const uint32_t *spvopt_result_code(const spvopt_result *result, size_t *size)
{
    return show_words(result->answer.module, size);
}

const uint32_t *spvopt_result_debug_twin(const spvopt_result *result, size_t *size)
{
    return show_words(result->answer.debug_module, size);
}

const char *spvopt_result_code_hash(const spvopt_result *result)
{
    return result->answer.code_hash;
}

const spvopt_diagnostic *spvopt_result_diagnostic(const spvopt_result *result, size_t index)
{
    return index < result->answer.diagnostics.count ? &result->diagnostics[index] : NULL;
}

const char *spvopt_result_name(const spvopt_result *result)
{
    return result->name;
}

bool spvopt_result_code_changed(const spvopt_result *result)
{
    return result->code_changed;
}

bool spvopt_result_deleted(const spvopt_result *result)
{
    return result->is_deleted;
}

const spvopt_entry_point *spvopt_result_entry_point(const spvopt_result *result, size_t index)
{
    const Reflection *reflection = result->answer.reflection;
    return reflection && index < reflection->entry_point_count ? &result->view.entry_points[index] : NULL;
}

const spvopt_variable *spvopt_result_variable(const spvopt_result *result, size_t index)
{
    const Reflection *reflection = result->answer.reflection;
    return reflection && index < reflection->items.count ? &result->view.variables[index].shown : NULL;
}

const spvopt_variable *spvopt_variable_member(const spvopt_variable *variable, size_t index)
{
    const VariableView *view = (const VariableView *)variable;
    return index < view->member_count ? &view->members[index].shown : NULL;
}

const char *spvopt_result_layout_hash(const spvopt_result *result)
{
    return result->answer.layout_hash;
}

bool spvopt_result_layout_changed(const spvopt_result *result)
{
    return result->layout_changed;
}

bool spvopt_result_reflection_changed(const spvopt_result *result)
{
    return result->reflection_changed;
}

const char *spvopt_result_layout_changes(const spvopt_result *result)
{
    return result->layout_changes ? result->layout_changes : "";
}

void spvopt_result_destroy(spvopt_result *result)
{
    result_free(result);
}
