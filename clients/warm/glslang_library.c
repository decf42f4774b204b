/* glslang spends most of a short run on parsing its built-in functions, and a process does that once for each version
 * of the language. */
#include "base/allocate.h"
#include "base/io/paths.h"
#include "base/utf8.h"
#include "clients/warm/glslang_command.h"
#include "clients/warm/glslang_includer.h"
#include "clients/warm/library.h"

#include <stdlib.h>
#include <string.h>

#define RELEASE(major, minor) ((major)*100 + (minor))
#define FUNCTION(name) offsetof(GlslangFunctions, name)
#define SHADER_METHOD "_ZN7glslang7TShader"

enum {
    OLDEST_KNOWN = RELEASE(15, 0),
    FIRST_WITH_VULKAN_1_4 = RELEASE(15, 1),
    FIRST_WITH_BRACKETED_INCLUDES = RELEASE(16, 3),
    FIRST_WITH_MOVED_SWITCHES = RELEASE(16, 5),
    NEWEST_KNOWN = RELEASE(16, 6), /* minor releases have changed the layouts, so a later one must be read first */
};

typedef struct Glslang {
    GlslangFunctions call;
    const void *limits;
    int release;
    char *working_folder;
} Glslang;

static const LibraryFunction functions[] = {
    {"glslang_get_version", FUNCTION(get_version)},
    {"glslang_initialize_process", FUNCTION(initialize)},
    {"glslang_shader_create", FUNCTION(create_shader)},
    {"glslang_shader_delete", FUNCTION(delete_shader)},
    {"glslang_shader_set_preamble", FUNCTION(set_preamble)},
    {"glslang_shader_set_options", FUNCTION(set_options)},
    {"glslang_shader_preprocess", FUNCTION(preprocess)},
    {"glslang_shader_get_preprocessed_code", FUNCTION(preprocessed_text)},
    {"glslang_shader_get_info_log", FUNCTION(shader_log)},
    {SHADER_METHOD "29setStringsWithLengthsAndNamesEPKPKcPKiS4_i", FUNCTION(set_named_texts)},
    {SHADER_METHOD "13setEntryPointEPKc", FUNCTION(set_entry_point)},
    {SHADER_METHOD "19setSourceEntryPointEPKc", FUNCTION(set_source_entry_point)},
    {SHADER_METHOD "12addProcessesERKSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS7_EE",
     FUNCTION(add_processes)},
    {SHADER_METHOD "18setNoStorageFormatEb", FUNCTION(set_no_storage_format)},
    {SHADER_METHOD "17setNanMinMaxClampEb", FUNCTION(set_nan_clamp)},
    {SHADER_METHOD "10setInvertYEb", FUNCTION(set_invert_y)},
    {SHADER_METHOD "15setEnhancedMsgsEv", FUNCTION(set_enhanced_messages)},
    {SHADER_METHOD "12setDebugInfoEb", FUNCTION(set_debug_info)},
    {SHADER_METHOD "5parseEPK16TBuiltInResourcei8EProfilebb11EShMessagesRNS0_8IncluderE", FUNCTION(parse)},
    {"glslang_program_create", FUNCTION(create_program)},
    {"glslang_program_delete", FUNCTION(delete_program)},
    {"glslang_program_add_shader", FUNCTION(add_shader)},
    {"glslang_program_link", FUNCTION(link)},
    {"glslang_program_map_io", FUNCTION(map_io)},
    {"glslang_program_get_info_log", FUNCTION(program_log)},
    {"glslang_program_SPIRV_generate_with_options", FUNCTION(write_spirv)},
    {"glslang_program_SPIRV_get_size", FUNCTION(word_count)},
    {"glslang_program_SPIRV_get_ptr", FUNCTION(words)},
    {"glslang_program_SPIRV_get_messages", FUNCTION(writer_log)},
};

static const void *load_default_limits(const Installation *installation)
{
    static const LibraryFunction function = {"glslang_default_resource", 0};
    const void *(*default_limits)(void) = NULL;
    uv_lib_t library;
    bool is_found = open_library(installation, "glslang-default-resource-limits.", &library) &&
                    find_functions(&library, &function, 1, (void *)&default_limits);
    return is_found ? default_limits() : NULL;
}

static void *load(const Installation *installation)
{
    Glslang glslang = {0};
    uv_lib_t library;
    if (!open_library(installation, "glslang.so", &library) ||
        !find_functions(&library, functions, COUNT_OF(functions), &glslang.call))
        return NULL;
    GlslangVersion version = {0};
    glslang.call.get_version(&version);
    glslang.release = RELEASE(version.major, version.minor);
    glslang.limits = load_default_limits(installation);
    if (glslang.release < OLDEST_KNOWN || glslang.release > NEWEST_KNOWN || !glslang.limits ||
        !glslang.call.initialize())
        return NULL;
    glslang.working_folder = path_resolved(".");
    return memcpy(allocate(sizeof glslang), &glslang, sizeof glslang);
}

static void add_to_log(Buffer *log, const char *text)
{
    if (text && *text)
        buffer_printf(log, "%s\n", text);
}

static void add_processes(const GlslangFunctions *call, CxxShader *shader, const StringList *processes)
{
    CxxString *strings = allocate((processes->count + 1) * sizeof *strings);
    for (size_t i = 0; i < processes->count; i++)
        strings[i] = (CxxString){.data = processes->strings[i], .size = strlen(processes->strings[i])};
    call->add_processes(shader, &(CxxStrings){strings, strings + processes->count, strings + processes->count});
    free(strings);
}

/* The module records these steps, so they are in the program's order. */
static void configure(const GlslangFunctions *call, GlslangShader *shader, const GlslangCommand *command)
{
    if (command->entry_point)
        call->set_entry_point(shader->object, command->entry_point);
    if (command->source_entry_point)
        call->set_source_entry_point(shader->object, command->source_entry_point);
    call->set_preamble(shader, command->preamble.size > 0 ? command->preamble.data : "");
    add_processes(call, shader->object, &command->processes);
    call->set_no_storage_format(shader->object, command->switches & SWITCH_NO_STORAGE_FORMAT);
    call->set_options(shader, command->options);
    call->set_nan_clamp(shader->object, command->switches & SWITCH_NAN_CLAMP);
    if (command->switches & SWITCH_INVERT_Y)
        call->set_invert_y(shader->object, true);
    if (command->rules & GLSLANG_ENHANCED_MESSAGES)
        call->set_enhanced_messages(shader->object);
    if (command->rules & GLSLANG_DEBUG_INFO)
        call->set_debug_info(shader->object, true);
}

static bool preprocess(const GlslangFunctions *call, GlslangShader *shader, const GlslangInput *input, Buffer *log,
                       Buffer *output)
{
    bool succeeded = call->preprocess(shader, input);
    add_to_log(log, call->shader_log(shader));
    if (succeeded)
        buffer_append_text(output, call->preprocessed_text(shader));
    return succeeded;
}

static void write_module(const Glslang *glslang, GlslangProgram *program, const GlslangInput *input, Buffer *log,
                         Buffer *output)
{
    const GlslangFunctions *call = &glslang->call;
    const HelperJob *job = ((const GlslangIncluder *)input->includer)->job;
    Buffer arguments = {0};
    for (size_t i = 0; i < job->argument_count; i++)
        buffer_printf(&arguments, "%s%s", i > 0 ? " " : "", job->arguments[i]);
    GlslangWriterOptions options = {
        .compiler = "glslang", .arguments = arguments.data, .working_folder = glslang->working_folder};
    int shift = glslang->release >= FIRST_WITH_MOVED_SWITCHES;
    options.switches[GLSLANG_WRITE_LINES] = options.switches[GLSLANG_WRITE_NONSEMANTIC + shift] =
        options.switches[GLSLANG_WRITE_SOURCE + shift] = input->rules & GLSLANG_DEBUG_INFO;
    call->write_spirv(program, input->stage, &options);
    add_to_log(log, call->writer_log(program));
    buffer_append(output, (Span){(const char *)call->words(program), call->word_count(program) * sizeof(uint32_t)});
    buffer_free(&arguments);
}

/* Like the program, it links even what did not parse. */
static bool compile(const Glslang *glslang, GlslangShader *shader, const GlslangInput *input, Buffer *log,
                    Buffer *output)
{
    const GlslangFunctions *call = &glslang->call;
    bool is_parsed = call->parse(shader->object, input->limits, input->default_version, input->default_profile, false,
                                 false, input->rules, input->includer);
    add_to_log(log, call->shader_log(shader));
    GlslangProgram *program = call->create_program();
    call->add_shader(program, shader);
    bool is_linked = call->link(program, input->rules);
    bool succeeded = call->map_io(program) && is_linked && is_parsed;
    add_to_log(log, call->program_log(program));
    if (succeeded)
        write_module(glslang, program, input, log, output);
    call->delete_program(program);
    return succeeded;
}

static bool run_command(const Glslang *glslang, const HelperJob *job, const GlslangCommand *command, Buffer *log,
                        Buffer *output)
{
    const char *text = job->files[0].text.data;
    if (has_prefix(text, UTF8_BYTE_ORDER_MARK) && text[strlen(UTF8_BYTE_ORDER_MARK)])
        text += strlen(UTF8_BYTE_ORDER_MARK);
    GlslangIncluder includer = {.methods = &glslang_includer_methods,
                                .job = job,
                                .include_folders = &command->include_folders,
                                .finds_bracketed = glslang->release >= FIRST_WITH_BRACKETED_INCLUDES};
    GlslangInput input = {.language = GLSLANG_GLSL,
                          .stage = command->stage,
                          .client = GLSLANG_FOR_VULKAN,
                          .vulkan_version = command->vulkan_version,
                          .target = GLSLANG_TO_SPIRV,
                          .spirv_version = command->spirv_version,
                          .text = text,
                          .default_version = GLSLANG_DEFAULT_VERSION,
                          .default_profile = GLSLANG_NO_PROFILE,
                          .rules = command->rules,
                          .limits = glslang->limits,
                          .callbacks = glslang_includer_callbacks,
                          .includer = &includer};
    const GlslangFunctions *call = &glslang->call;
    GlslangShader *shader = call->create_shader(&input);
    call->set_named_texts(shader->object, &input.text, NULL, &job->files[0].path.data, 1);
    configure(call, shader, command);
    bool succeeded = job->only_preprocesses ? preprocess(call, shader, &input, log, output)
                                            : compile(glslang, shader, &input, log, output);
    call->delete_shader(shader);
    string_list_free(&includer.chain);
    return succeeded;
}

static JobOutcome run(void *loaded, const HelperJob *job, Buffer *log, Buffer *output)
{
    const Glslang *glslang = loaded;
    GlslangCommand command;
    bool is_known = glslang_command_read(job, &command) &&
                    (glslang->release >= FIRST_WITH_VULKAN_1_4 || command.vulkan_version < VULKAN_VERSION(4));
    /* The program has this extension's functions as text of its own, which it adds to the preamble. */
    bool needs_program = strstr(job->files[0].text.data, "GL_EXT_shader_realtime_clock") != NULL;
    JobOutcome outcome = JOB_DECLINED;
    if (is_known && !needs_program)
        outcome = run_command(glslang, job, &command, log, output) ? JOB_SUCCEEDED : JOB_FAILED;
    glslang_command_free(&command);
    return outcome;
}

const CompilerLibrary glslang_library = {"glslangValidator", load, run};
