/* Slang spends most of a short run on loading its core module, which a session keeps. The user's modules belong to one
 * request, so they are read anew each time. It reads them from files, and not from the job. */
#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/warm/com.h"
#include "clients/warm/library.h"

#include <stdlib.h>
#include <string.h>

#define FUNCTION(name) offsetof(SlangFunctions, name)

enum {
    OLDEST_KNOWN_YEAR = 2025,
    NEWEST_KNOWN_YEAR = 2026,
    COLUMN_MAJOR = 2,
    DECIMAL = 10,
};

typedef struct SlangSession SlangSession;
typedef struct SlangRequest SlangRequest;

typedef struct SessionSettings {
    uint32_t size;
    uint32_t api_version;
    uint32_t oldest_language_version;
    bool reads_glsl;
    uint32_t unused[16];
} SessionSettings;

typedef struct SlangFunctions {
    const char *(*version)(void);
    ComStatus (*create_session)(const SessionSettings *settings, SlangSession **session);
    SlangRequest *(*create_request)(SlangSession *session);
    void (*destroy_request)(SlangRequest *request);
    void (*add_search_path)(SlangRequest *request, const char *folder);
    void (*set_log)(SlangRequest *request, void (*print)(const char *text, void *context), const void *context);
    void (*set_matrix_layout)(SlangRequest *request, unsigned layout);
    ComStatus (*read_arguments)(SlangRequest *request, const char *const *arguments, int count);
    ComStatus (*compile)(SlangRequest *request);
    ComStatus (*get_module)(SlangRequest *request, int target, ComBlob **module);
    ComStatus (*get_entry_point_module)(SlangRequest *request, int entry_point, int target, ComBlob **module);
} SlangFunctions;

typedef struct Slang {
    SlangFunctions call;
    SlangSession *session;
    char *program_folder;
} Slang;

static const LibraryFunction functions[] = {
    {"spGetBuildTagString", FUNCTION(version)},
    {"slang_createGlobalSession2", FUNCTION(create_session)},
    {"spCreateCompileRequest", FUNCTION(create_request)},
    {"spDestroyCompileRequest", FUNCTION(destroy_request)},
    {"spAddSearchPath", FUNCTION(add_search_path)},
    {"spSetDiagnosticCallback", FUNCTION(set_log)},
    {"spSetMatrixLayoutMode", FUNCTION(set_matrix_layout)},
    {"spProcessCommandLineArguments", FUNCTION(read_arguments)},
    {"spCompile", FUNCTION(compile)},
    {"spGetTargetCodeBlob", FUNCTION(get_module)},
    {"spGetEntryPointCodeBlob", FUNCTION(get_entry_point_module)},
};

static void *load(const Installation *installation)
{
    Slang slang = {0};
    uv_lib_t library;
    /* It was renamed late in 2025. */
    bool is_open =
        open_library(installation, "slang-compiler.", &library) || open_library(installation, "slang.", &library);
    if (sizeof(void *) < sizeof(uint64_t) || !is_open ||
        !find_functions(&library, functions, COUNT_OF(functions), &slang.call))
        return NULL;
    long year = strtol(slang.call.version(), NULL, DECIMAL);
    SessionSettings settings = {
        .size = sizeof settings, .oldest_language_version = OLDEST_KNOWN_YEAR, .reads_glsl = true};
    if (year < OLDEST_KNOWN_YEAR || year > NEWEST_KNOWN_YEAR ||
        slang.call.create_session(&settings, &slang.session) < 0)
        return NULL;
    slang.program_folder = path_folder(installation->program);
    return memcpy(allocate(sizeof slang), &slang, sizeof slang);
}

static void add_to_log(const char *text, void *log)
{
    buffer_append_text(log, text);
}

static JobOutcome compile(const SlangFunctions *call, SlangRequest *request, const HelperJob *job, Buffer *output)
{
    /* The library keeps its complaints about arguments to itself. */
    if (call->read_arguments(request, job->arguments, (int)job->argument_count) < 0)
        return JOB_DECLINED;
    if (call->compile(request) < 0)
        return JOB_FAILED;
    ComBlob *module = NULL;
    if (call->get_module(request, 0, &module) < 0 && call->get_entry_point_module(request, 0, 0, &module) < 0)
        return JOB_DECLINED;
    buffer_append(output, com_blob_span(module));
    com_release(module);
    return JOB_SUCCEEDED;
}

static JobOutcome run(void *loaded, const HelperJob *job, Buffer *log, Buffer *output)
{
    const Slang *slang = loaded;
    const SlangFunctions *call = &slang->call;
    SlangRequest *request = call->create_request(slang->session);
    call->set_log(request, add_to_log, log);
    /* In these two the program's defaults differ from the library's. */
    call->add_search_path(request, slang->program_folder);
    call->set_matrix_layout(request, COLUMN_MAJOR);
    JobOutcome outcome = compile(call, request, job, output);
    call->destroy_request(request);
    return outcome;
}

const CompilerLibrary slang_library = {"slangc", load, run};
