#include "clients/lib/options.h"

#include "opt/optimize.h"

#include <stdlib.h>
#include <string.h>

static size_t count_options(void)
{
    size_t count = 0;
    while (option_at(count))
        count++;
    return count;
}

spvopt_options *spvopt_options_create(void)
{
    spvopt_options *options = calloc(1, sizeof *options + count_options() * sizeof *options->texts);
    if (options)
        options->values = options_values(NULL);
    return options;
}

void spvopt_options_destroy(spvopt_options *options)
{
    for (size_t i = 0; options && option_at(i); i++)
        free(options->texts[i]);
    free(options);
}

const char *spvopt_options_error(const spvopt_options *options)
{
    return options->problem.text;
}

static bool read_boolean(spvopt_options *options, const char *name, const char *text, bool *value)
{
    if (text && strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
        return refuse(&options->problem, "\"%s\" must be true or false, not \"%s\"", name, text);
    *value = text && strcmp(text, "true") == 0;
    return true;
}

static bool read_limit(spvopt_options *options, const OptionInfo *option, const char *text, Options *values)
{
    if (!text) {
        memset((char *)values + option->offset, 0, sizeof(Limit));
        return true;
    }
    unsigned long long limit = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || limit > LARGEST_OPTION_NUMBER)
        return refuse(&options->problem, "\"%s\" must be a whole number below 10^15, not \"%s\"", option->parameter,
                      text);
    option_set_limit(values, option, limit);
    return true;
}

static bool read_value(spvopt_options *options, const OptionInfo *option, const char *text, Options *values)
{
    if (option->kind == OPTION_LIMIT)
        return read_limit(options, option, text, values);
    if (option->kind == OPTION_BOOLEAN) {
        bool value = false;
        bool valid = read_boolean(options, option->parameter, text, &value);
        option_set_boolean(values, option, value);
        return valid;
    }
    if (option->kind == OPTION_CHOICE && !text) {
        memset((char *)values + option->offset, 0, sizeof(unsigned));
        return true;
    }
    if (option->kind == OPTION_STEPS && !text)
        text = options_values(NULL).pipeline;
    if ((option->kind == OPTION_VALUES || option->kind == OPTION_LINES) && text && !*text)
        text = NULL;
    return option_set_text(values, option, text) ||
           refuse(&options->problem, "\"%s\" must be one of %s, not \"%s\"", option->parameter, option->value, text);
}

static spvopt_status set_option(spvopt_options *options, size_t index, const char *value)
{
    char *text = value ? strdup(value) : NULL;
    if (value && !text) {
        refuse(&options->problem, "out of memory");
        return SPVOPT_LIMIT_PASSED;
    }
    Options values = options->values;
    if (!read_value(options, option_at(index), text, &values) ||
        !optimizer_check_options(&values, options->problem.text, sizeof options->problem.text)) {
        free(text);
        return SPVOPT_BAD_ARGUMENT;
    }
    free(options->texts[index]);
    options->texts[index] = text;
    options->values = values;
    options->problem.text[0] = '\0';
    return SPVOPT_OK;
}

spvopt_status spvopt_options_set(spvopt_options *options, const char *name, const char *value)
{
    options->problem.text[0] = '\0';
    for (size_t i = 0; option_at(i); i++) {
        if (strcmp(name, option_at(i)->parameter) == 0)
            return set_option(options, i, value);
    }
    bool valid = strcmp(name, "codeHash") == 0 ? read_boolean(options, name, value, &options->wants_code_hash)
                                               : refuse(&options->problem, "unknown option \"%s\"", name);
    return valid ? SPVOPT_OK : SPVOPT_BAD_ARGUMENT;
}

spvopt_options *options_copy(const spvopt_options *options)
{
    spvopt_options *copy = spvopt_options_create();
    if (!copy || !options)
        return copy;
    copy->values = options->values;
    copy->wants_code_hash = options->wants_code_hash;
    for (size_t i = 0; option_at(i); i++) {
        if (!options->texts[i])
            continue;
        copy->texts[i] = strdup(options->texts[i]);
        if (!copy->texts[i]) {
            spvopt_options_destroy(copy);
            return NULL;
        }
        read_value(copy, option_at(i), copy->texts[i], &copy->values);
    }
    return copy;
}
