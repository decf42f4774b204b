/* Calls libspvopt as stdin tells it to: a command a line, with tabs between its words, and "-" for NULL. Each reply
 * ends with an empty line. The linker sends the library's allocations through here, so that they can be refused. */
#include <spvopt.h>

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WORDS = 16,
    LARGEST_MODULE = 8 << 20,
    ROUNDS = 20,
};

static spvopt_options *options;
static spvopt_module *module;
static spvopt_client *client;
static char input[LARGEST_MODULE + 1];
static char *const spirv = input + 1; /* the library asks for no alignment */
static size_t spirv_size;
static atomic_long allocations_left = -1;
static atomic_bool keeps_refusing; /* after the first refusal */

static bool is_refused(void)
{
    long left = allocations_left--;
    return left == 0 || (left < 0 && keeps_refusing);
}

static void *refusal(void)
{
    errno = ENOMEM;
    return NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names
#define WRAP(name, parameters, arguments)                                                                              \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters;                                                                                    \
    void *__wrap_##name parameters                                                                                     \
    {                                                                                                                  \
        return is_refused() ? refusal() : __real_##name arguments;                                                     \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
WRAP(strdup, (const char *text), (text))
WRAP(cJSON_ParseWithLength, (const char *text, size_t size), (text, size)) /* the one use of cJSON that allocates */
// NOLINTEND(bugprone-reserved-identifier)

static const char *shown(const char *text)
{
    return text ? text : "-";
}

static void print_words(const char *label, const uint32_t *words, size_t size)
{
    printf("%s\t", label);
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const uint8_t *)words)[i]);
    puts("");
}

static void print_variable(const spvopt_variable *variable)
{
    printf("%d %s %s", variable->kind, variable->type, variable->name);
    for (uint32_t i = 0; i < variable->dimension_count; i++)
        printf("[%u]", variable->dimensions[i].length.value);
    const uint32_t numbers[] = {variable->set,    variable->binding,    variable->descriptor_type, variable->location,
                                variable->offset, variable->block_size, variable->spec_id};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (numbers[i] != SPVOPT_NONE)
            printf(" %u", numbers[i]);
    }
    printf("%s", variable->is_used ? " used" : "");
}

static void print_reflection(const spvopt_result *result)
{
    printf("layout\t%d %d %d %s\n", spvopt_result_deleted(result), spvopt_result_layout_changed(result),
           spvopt_result_reflection_changed(result), spvopt_result_layout_changes(result));
    printf("layout_hash\t%s\ninterface\t", shown(spvopt_result_layout_hash(result)));
    const spvopt_entry_point *entry;
    for (size_t i = 0; (entry = spvopt_result_entry_point(result, i)); i++)
        printf("%s %s %u", entry->name, entry->stage, entry->workgroup_size[0].value);
    const spvopt_variable *variable, *member;
    for (size_t i = 0; (variable = spvopt_result_variable(result, i)); i++) {
        printf("; ");
        print_variable(variable);
        for (size_t j = 0; (member = spvopt_variable_member(variable, j)); j++) {
            printf(", ");
            print_variable(member);
        }
    }
    puts("");
}

static void print_result(spvopt_result *result)
{
    if (!result)
        return;
    printf("status\t%d\nerror\t%s\nhash\t%s\nname\t%s\nchanged\t%d\n", spvopt_result_status(result),
           spvopt_result_error(result), shown(spvopt_result_code_hash(result)), shown(spvopt_result_name(result)),
           spvopt_result_code_changed(result));
    size_t size = 0;
    const uint32_t *words = spvopt_result_code(result, &size);
    print_words("code", words, size);
    words = spvopt_result_debug_twin(result, &size);
    print_words("twin", words, size);
    const spvopt_diagnostic *found;
    for (size_t i = 0; (found = spvopt_result_diagnostic(result, i)); i++)
        printf("diagnostic\t%d %s %s:%u:%u %s\n", found->severity, found->code, shown(found->file), found->line,
               found->column, found->message);
    print_reflection(result);
    spvopt_result_destroy(result);
}

/* Specializes over and over, in every way that is set up, and gives the last result. */
static void *specialize_repeatedly(void *constants)
{
    spvopt_options *own = spvopt_options_create();
    spvopt_options_set(own, "specConstants", constants);
    spvopt_result *expected = spvopt_optimize(spirv, spirv_size, own);
    size_t expected_size = 0;
    const uint32_t *expected_code = spvopt_result_code(expected, &expected_size);
    for (int round = 0; round < ROUNDS; round++) {
        spvopt_result *result = client ? spvopt_client_optimize(client, spirv, spirv_size, own)
                                       : spvopt_module_specialize(module, constants);
        size_t size = 0;
        const uint32_t *code = spvopt_result_code(result, &size);
        if (!code || size != expected_size || memcmp(code, expected_code, size) != 0)
            abort();
        spvopt_result_destroy(result);
    }
    spvopt_options_destroy(own);
    return expected;
}

static void run_threads(char **constants)
{
    pthread_t threads[MOST_WORDS];
    size_t count = 0;
    while (constants[count] && pthread_create(&threads[count], NULL, specialize_repeatedly, constants[count]) == 0)
        count++;
    for (size_t i = 0; i < count; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        print_result(result);
    }
}

static void load(const char *path)
{
    FILE *file = fopen(path, "rb");
    spirv_size = file ? fread(spirv, 1, LARGEST_MODULE, file) : 0;
    if (file)
        (void)fclose(file);
}

static void read_module(void)
{
    spvopt_result *report = NULL;
    spvopt_module_destroy(module);
    module = spvopt_module_read(spirv, spirv_size, options, &report);
    print_result(report);
}

static void print_client_status(void)
{
    char message[1024];
    spvopt_status status = spvopt_client_status(client, message, sizeof message);
    printf("status\t%d\nerror\t%s\n", status, message);
}

static void obey(const char *command, char **words)
{
    if (strcmp(command, "load") == 0) {
        load(words[0]);
    } else if (strcmp(command, "set") == 0) {
        spvopt_status status = spvopt_options_set(options, words[0], words[1]);
        printf("status\t%d\nerror\t%s\n", status, spvopt_options_error(options));
    } else if (strcmp(command, "optimize") == 0) {
        print_result(spvopt_optimize(spirv, spirv_size, options));
    } else if (strcmp(command, "validate") == 0) {
        print_result(spvopt_validate(spirv, spirv_size, options));
    } else if (strcmp(command, "read") == 0) {
        read_module();
    } else if (strcmp(command, "specialize") == 0) {
        print_result(spvopt_module_specialize(module, words[0]));
    } else if (strcmp(command, "threads") == 0) {
        run_threads(words);
    } else if (strcmp(command, "starve") == 0) {
        keeps_refusing = false;
        printf("left\t%ld\n", atomic_exchange(&allocations_left, strtol(shown(words[0]), NULL, 10)));
        keeps_refusing = words[1] != NULL;
    } else if (strcmp(command, "round-up") == 0) {
        printf("was\t%d\n", fegetround() == FE_UPWARD);
        fesetround(FE_UPWARD);
    } else if (strcmp(command, "connect") == 0) {
        spvopt_client_destroy(client);
        client = spvopt_client_create(words[0], words[1], words[2]);
        if (!client)
            puts("client\t-");
    } else if (strcmp(command, "status") == 0) {
        print_client_status();
    } else if (strcmp(command, "ask") == 0) {
        print_result(spvopt_client_optimize(client, spirv, spirv_size, options));
    } else if (strcmp(command, "subscribe") == 0) {
        printf("status\t%d\n", spvopt_client_subscribe(client, words[0], words[1]));
    } else if (strcmp(command, "poll") == 0) {
        print_result(spvopt_client_poll(client, (uint32_t)strtoul(shown(words[0]), NULL, 10)));
    } else {
        abort();
    }
}

int main(void)
{
    options = spvopt_options_create();
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        char *words[MOST_WORDS + 1] = {0};
        const char *command = strtok(line, "\t\n");
        char *word;
        for (size_t i = 0; i < MOST_WORDS && (word = strtok(NULL, "\t\n")); i++)
            words[i] = strcmp(word, "-") == 0 ? NULL : word;
        obey(shown(command), words);
        puts("");
        (void)fflush(stdout);
    }
    spvopt_client_destroy(client);
    spvopt_module_destroy(module);
    spvopt_options_destroy(options);
    return 0;
}
