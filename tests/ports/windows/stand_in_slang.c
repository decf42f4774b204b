/* Takes the place of slang.dll, to show that a helper process loads a DLL and stays. Whatever the source, the Nth
 * request of a process gives N.spv, from the folder that %STAND_IN_FOLDER% names. */
#include "clients/warm/com.h"

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum {
    LONGEST_TEXT = 4096,
};

static char module[LONGEST_TEXT];
static size_t module_size;

static const char *blob_data(void *self)
{
    (void)self;
    return module;
}

static size_t blob_size(void *self)
{
    (void)self;
    return module_size;
}

static uint32_t blob_release(void *self)
{
    (void)self;
    return 1;
}

#define EXPORT(Type, name, ...)                                                                                        \
    __declspec(dllexport) Type name(__VA_ARGS__);                                                                      \
    Type name(__VA_ARGS__)

/* On 64-bit Windows, a function may ignore its arguments. */
#define DOES_NOTHING(name)                                                                                             \
    EXPORT(intptr_t, name, void)                                                                                       \
    {                                                                                                                  \
        return 0;                                                                                                      \
    }

DOES_NOTHING(slang_createGlobalSession2)
DOES_NOTHING(spCreateCompileRequest)
DOES_NOTHING(spDestroyCompileRequest)
DOES_NOTHING(spAddSearchPath)
DOES_NOTHING(spSetDiagnosticCallback)
DOES_NOTHING(spSetMatrixLayoutMode)
DOES_NOTHING(spProcessCommandLineArguments)
DOES_NOTHING(spGetEntryPointCodeBlob)

EXPORT(const char *, spGetBuildTagString, void)
{
    return "2026.1";
}

EXPORT(ComStatus, spCompile, void)
{
    static int count;
    wchar_t path[LONGEST_TEXT];
    (void)swprintf(path, LONGEST_TEXT, L"%ls/%d.spv", _wgetenv(L"STAND_IN_FOLDER"), ++count);
    FILE *file = _wfopen(path, L"rb");
    if (!file)
        return -1;
    module_size = fread(module, 1, sizeof module, file);
    return fclose(file);
}

EXPORT(ComStatus, spGetTargetCodeBlob, void *request, int target, ComBlob **found)
{
    static const ComBlobMethods methods = {{.release = blob_release}, blob_data, blob_size};
    static ComBlob blob = {&methods};
    (void)request;
    (void)target;
    *found = &blob;
    return 0;
}
