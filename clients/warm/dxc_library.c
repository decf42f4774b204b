/* DXC has little to keep between runs, so a helper saves only its loading. It reads includes from files, and not from
 * the job: it does so anyway for the text that it puts in debug info. */
#include "base/allocate.h"
#include "base/utf8.h"
#include "clients/warm/com.h"
#include "clients/warm/library.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    KNOWN_MAJOR = 1,
    OLDEST_KNOWN_MINOR = 8, /* before that, the tables of methods had two more rows on Linux */
    SHORTEST_SOURCE = 4,    /* the program refuses a shorter one */
    INPUT_FROM_END = 3,     /* it is followed by -Fo and the output */
    UNKNOWN_ENCODING = 0,
};

static const Guid compiler_class = {0x73E22D93, 0xE6CE, 0x47F3, {0xB5, 0xBF, 0xF0, 0x66, 0x4F, 0x39, 0xC1, 0xB0}};
static const Guid compiler_kind = {0x228B4687, 0x5A6A, 0x4730, {0x90, 0x0C, 0x97, 0x02, 0xB2, 0x20, 0x3F, 0x54}};
static const Guid version_kind = {0xB04F5B50, 0x2059, 0x4F12, {0xA8, 0xFF, 0xA1, 0xE0, 0xCD, 0xE1, 0xCC, 0x7E}};
static const Guid result_kind = {0x58346CDA, 0xDDE7, 0x4497, {0x94, 0x61, 0x6F, 0x87, 0xAF, 0x5E, 0x06, 0x59}};
static const Guid utilities_class = {0x6245D6AF, 0x66E0, 0x48FD, {0x80, 0xB4, 0x4D, 0x27, 0x17, 0x96, 0x74, 0x8C}};
static const Guid utilities_kind = {0x4605C4CB, 0x2019, 0x492A, {0xAD, 0xA4, 0x65, 0xF2, 0x0B, 0xB7, 0xD6, 0x7F}};

typedef struct DxcText {
    const char *data;
    size_t size;
    uint32_t encoding;
} DxcText;

typedef struct VersionMethods {
    ComMethods common;
    ComStatus (*get)(void *self, uint32_t *major, uint32_t *minor);
} VersionMethods;

typedef struct UtilitiesMethods {
    ComMethods common;
    void (*unused[6])(void);
    ComStatus (*create_includer)(void *self, void **includer);
} UtilitiesMethods;

typedef struct ResultMethods {
    ComMethods common;
    ComStatus (*get_status)(void *self, ComStatus *status);
    ComStatus (*get_output)(void *self, ComBlob **output);
    ComStatus (*get_log)(void *self, ComBlob **log);
} ResultMethods;

typedef struct CompilerMethods {
    ComMethods common;
    ComStatus (*compile)(void *self, const DxcText *source, wchar_t **arguments, uint32_t count, void *includer,
                         const Guid *kind, void *result);
} CompilerMethods;

typedef struct DxcVersion {
    const VersionMethods *methods;
} DxcVersion;

typedef struct DxcUtilities {
    const UtilitiesMethods *methods;
} DxcUtilities;

typedef struct DxcResult {
    const ResultMethods *methods;
} DxcResult;

typedef struct DxcCompiler {
    const CompilerMethods *methods;
} DxcCompiler;

typedef struct Dxc {
    ComStatus (*create)(const Guid *class, const Guid *kind, void *made);
    void *includer;
} Dxc;

static bool is_known_version(const Dxc *dxc)
{
    DxcVersion *version = NULL;
    uint32_t major = 0;
    uint32_t minor = 0;
    if (dxc->create(&compiler_class, &version_kind, (void *)&version) < 0)
        return false;
    version->methods->get(version, &major, &minor);
    bool is_known = major == KNOWN_MAJOR && minor >= OLDEST_KNOWN_MINOR;
    if (is_known)
        com_release(version);
    return is_known;
}

static void *load(const Installation *installation)
{
    static const LibraryFunction function = {"DxcCreateInstance", offsetof(Dxc, create)};
    Dxc dxc = {0};
    DxcUtilities *utilities = NULL;
    uv_lib_t library;
    if (sizeof(void *) < sizeof(uint64_t) || !open_library(installation, "dxcompiler.", &library) ||
        !find_functions(&library, &function, 1, &dxc) || !is_known_version(&dxc) ||
        dxc.create(&utilities_class, &utilities_kind, (void *)&utilities) < 0 ||
        utilities->methods->create_includer(utilities, &dxc.includer) < 0)
        return NULL;
    return memcpy(allocate(sizeof dxc), &dxc, sizeof dxc);
}

/* NULL for text that is not UTF-8, or has a character that does not fit in one wchar_t. */
static wchar_t *widen_text(const char *text)
{
    Span rest = span_of(text);
    wchar_t *wide = allocate((rest.size + 1) * sizeof *wide);
    for (wchar_t *out = wide; rest.size > 0; out++) {
        size_t length = utf8_character_length(rest);
        uint32_t code_point = length > 0 ? utf8_code_point((Span){rest.data, length}) : UINT32_MAX;
        if (length == 0 || code_point > WCHAR_MAX) {
            free(wide);
            return NULL;
        }
        *out = (wchar_t)code_point;
        rest = span_after(rest, length);
    }
    return wide;
}

static const char *value_of(const HelperJob *job, const char *flag, const char *otherwise)
{
    for (size_t i = 0; i + 1 < job->argument_count; i++) {
        if (strcmp(job->arguments[i], flag) == 0)
            return job->arguments[i + 1];
    }
    return otherwise;
}

static void add_flag(StringList *words, Span flag, const char *value)
{
    string_list_add(words, copy_span(flag));
    string_list_add(words, copy_string(value));
}

/* The module records the arguments, so they are put as the program passes them on: the entry point and the profile
 * first, each value apart from its flag, the defines once more, and last a flag that comes with debug info. */
static StringList arrange_arguments(const HelperJob *job)
{
    StringList words = {0};
    size_t input = job->argument_count - INPUT_FROM_END;
    string_list_add(&words, copy_string(job->arguments[input]));
    add_flag(&words, span_of("-E"), value_of(job, "-E", "main"));
    add_flag(&words, span_of("-T"), value_of(job, "-T", ""));
    for (size_t i = 0; i < job->argument_count; i++) {
        const char *word = job->arguments[i];
        if (strcmp(word, "-E") == 0 || strcmp(word, "-T") == 0)
            i++;
        else if (has_prefix(word, "-I") || has_prefix(word, "-D"))
            add_flag(&words, (Span){word, 2}, word + 2);
        else if (i != input)
            string_list_add(&words, copy_string(word));
    }
    bool has_debug_info = false;
    for (size_t i = 0; i < job->argument_count; i++) {
        has_debug_info |= has_prefix(job->arguments[i], "-fspv-debug=");
        if (has_prefix(job->arguments[i], "-D"))
            add_flag(&words, span_of("-D"), job->arguments[i] + 2);
    }
    if (has_debug_info)
        string_list_add(&words, copy_string("-Qembed_debug"));
    if (job->only_preprocesses) {
        string_list_add(&words, copy_string("-P"));
        add_flag(&words, span_of("-Fi"), "unused"); /* it wants a file's name, and writes none */
    }
    return words;
}

static JobOutcome read_result(DxcResult *result, Buffer *log, Buffer *output)
{
    ComStatus status = -1;
    ComBlob *messages = NULL;
    ComBlob *module = NULL;
    result->methods->get_status(result, &status);
    result->methods->get_log(result, &messages);
    Span text = com_blob_span(messages);
    text.size -= text.size > 0 && text.data[text.size - 1] == '\0';
    buffer_append(log, text);
    if (status >= 0 && result->methods->get_output(result, &module) >= 0)
        buffer_append(output, com_blob_span(module));
    com_release(messages);
    com_release(module);
    /* A failure without a message is one that the program puts into words. */
    return output->size > 0 ? JOB_SUCCEEDED : text.size > 0 ? JOB_FAILED : JOB_DECLINED;
}

static JobOutcome compile(const Dxc *dxc, const HelperJob *job, wchar_t **arguments, size_t count, Buffer *log,
                          Buffer *output)
{
    DxcCompiler *compiler = NULL;
    if (dxc->create(&compiler_class, &compiler_kind, (void *)&compiler) < 0)
        return JOB_DECLINED;
    DxcText source = {job->files[0].text.data, job->files[0].text.size, UNKNOWN_ENCODING};
    DxcResult *result = NULL;
    ComStatus status = compiler->methods->compile(compiler, &source, arguments, (uint32_t)count, dxc->includer,
                                                  &result_kind, (void *)&result);
    JobOutcome outcome = status < 0 ? JOB_DECLINED : read_result(result, log, output);
    com_release(result);
    com_release(compiler);
    return outcome;
}

static JobOutcome run(void *loaded, const HelperJob *job, Buffer *log, Buffer *output)
{
    /* The program rewrites a profile that is older than 6.0. */
    const char *model = strchr(value_of(job, "-T", ""), '_');
    if (job->argument_count < INPUT_FROM_END || !model || model[1] < '6' || job->files[0].text.size < SHORTEST_SOURCE)
        return JOB_DECLINED;
    StringList words = arrange_arguments(job);
    wchar_t **arguments = allocate(words.count * sizeof *arguments);
    bool is_readable = true;
    for (size_t i = 0; i < words.count; i++) {
        arguments[i] = widen_text(words.strings[i]);
        is_readable = is_readable && arguments[i];
    }
    JobOutcome outcome = is_readable ? compile(loaded, job, arguments, words.count, log, output) : JOB_DECLINED;
    for (size_t i = 0; i < words.count; i++)
        free(arguments[i]);
    free(arguments);
    string_list_free(&words);
    return outcome;
}

const CompilerLibrary dxc_library = {"dxc", load, run};
