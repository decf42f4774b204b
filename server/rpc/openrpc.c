/* The result of `rpc.discover`: openrpc.json, with the version and the parameters that follow from the option table. */
#include "server/rpc/methods.h"

#include "base/allocate.h"
#include "opt/optimize.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char document_text[] = {
#include "embedded/openrpc.json.inc"
};

static const char *const schemas[] = {
    [OPTION_BOOLEAN] = "{\"type\":\"boolean\"}",
    [OPTION_CHOICE] = "{\"type\":\"string\"}",
    [OPTION_TEXT] = "{\"type\":\"string\"}",
    [OPTION_STEPS] = "{\"type\":\"string\",\"default\":\"O\"}",
    [OPTION_VALUES] = "{\"type\":\"object\",\"additionalProperties\":{\"type\":[\"boolean\",\"number\",\"string\"]}}",
    [OPTION_LINES] = "{\"type\":\"array\",\"items\":{\"type\":\"string\"}}",
    [OPTION_LIMIT] = "{\"type\":\"integer\",\"minimum\":0}",
};

static void add_choices(cJSON *schema, const char *names)
{
    cJSON *choices = cJSON_AddArrayToObject(schema, "enum");
    for (Span rest = span_of(names); rest.size > 0;) {
        char *name = copy_span(span_take_until(&rest, '|'));
        cJSON_AddItemToArray(choices, cJSON_CreateString(name));
        free(name);
    }
}

static cJSON *describe_option(const OptionInfo *option)
{
    cJSON *schema = cJSON_Parse(schemas[option->kind]);
    if (option->kind == OPTION_CHOICE)
        add_choices(schema, option->value);
    else if (option->kind == OPTION_LIMIT)
        cJSON_AddNumberToObject(schema, "maximum", (double)LARGEST_OPTION_NUMBER);
    cJSON *parameter = cJSON_CreateObject();
    cJSON_AddStringToObject(parameter, "name", option->parameter);
    cJSON_AddStringToObject(parameter, "summary", option->help);
    cJSON_AddStringToObject(parameter, "x-flag", option->flag);
    cJSON_AddItemToObject(parameter, "schema", schema);
    return parameter;
}

static cJSON *params_of(const cJSON *document, const char *name)
{
    cJSON *method = cJSON_GetObjectItem(document, "methods")->child;
    while (strcmp(cJSON_GetObjectItem(method, "name")->valuestring, name) != 0)
        method = method->next;
    return cJSON_GetObjectItem(method, "params");
}

void handle_discover(Call *call, const Params *params)
{
    (void)params;
    cJSON *document = cJSON_ParseWithLength((const char *)document_text, sizeof document_text);
    cJSON_AddStringToObject(cJSON_GetObjectItem(document, "info"), "version", optimizer_version());
    for (Operation operation = OPERATION_VALIDATE; operation <= OPERATION_OPTIMIZE; operation++) {
        for (size_t i = 0; option_at(i); i++) {
            if (option_applies(option_at(i), operation))
                cJSON_AddItemToArray(params_of(document, operation_name(operation)), describe_option(option_at(i)));
        }
    }
    Answer answer = {0};
    answer.json = span_of(require_memory(region_adopt(&answer.memory, cJSON_PrintUnformatted(document))));
    cJSON_Delete(document);
    call_answer(call, answer);
}
