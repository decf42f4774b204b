/* Takes the place of a shader compiler, since no package has one for Windows. The arguments end in SOURCE -o OUTPUT.
 * The source's first line says what to do:
 *
 *   #include "FILE"   what that file says
 *   broken            report an error on line 1
 *   echo              report the arguments as an error
 *   quote             print the whole source, and fail
 *   held              write the process's id to `pid`, and never end
 *   NAME              copy NAME.spv, or with -DTAG=N copy N.spv
 *
 * Those files are in the folder that %STAND_IN_FOLDER% names. */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

enum {
    LONGEST_TEXT = 4096,
};

static void print(const wchar_t *text)
{
    char bytes[LONGEST_TEXT];
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    (void)fputs(bytes, stdout);
}

static void read_first_line(const wchar_t *path, wchar_t line[LONGEST_TEXT])
{
    char bytes[LONGEST_TEXT] = "";
    FILE *file = _wfopen(path, L"rb");
    if (file) {
        (void)!fgets(bytes, sizeof bytes, file);
        (void)fclose(file);
    }
    MultiByteToWideChar(CP_UTF8, 0, bytes, -1, line, LONGEST_TEXT);
    line[wcscspn(line, L"\r\n")] = 0;
}

static void follow_includes(wchar_t path[LONGEST_TEXT], wchar_t line[LONGEST_TEXT])
{
    static const wchar_t directive[] = L"#include \"";
    for (read_first_line(path, line); wcsstr(line, directive) == line; read_first_line(path, line)) {
        line[wcslen(line) - 1] = 0;
        wchar_t *name = wcsrchr(path, '/') + 1;
        (void)swprintf(name, LONGEST_TEXT - (size_t)(name - path), L"%ls", line + wcslen(directive));
    }
}

static void quote(const wchar_t *path)
{
    FILE *file = _wfopen(path, L"rb");
    for (int byte; file && (byte = getc(file)) != EOF;)
        putchar(byte);
    exit(EXIT_FAILURE);
}

static void hold(const wchar_t *folder)
{
    wchar_t path[LONGEST_TEXT];
    (void)swprintf(path, LONGEST_TEXT, L"%ls/pid", folder);
    FILE *file = _wfopen(path, L"wb");
    if (file) {
        (void)fprintf(file, "%lu\n", GetCurrentProcessId());
        (void)fclose(file);
    }
    Sleep(INFINITE);
}

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv)
{
    const wchar_t *folder = _wgetenv(L"STAND_IN_FOLDER");
    wchar_t path[LONGEST_TEXT];
    wchar_t line[LONGEST_TEXT];
    if (argc < 4 || !folder) {
        puts("It also stands for slangc, which must name slang.dll if a helper is to load that.");
        return EXIT_FAILURE;
    }
    (void)swprintf(path, LONGEST_TEXT, L"%ls", argv[argc - 3]);
    follow_includes(path, line);
    if (wcscmp(line, L"quote") == 0)
        quote(path);
    if (wcscmp(line, L"held") == 0)
        hold(folder);
    if (wcscmp(line, L"broken") == 0) {
        print(L"ERROR: ");
        print(path);
        print(L":1: it is broken\n");
        return EXIT_FAILURE;
    }
    if (wcscmp(line, L"echo") == 0) {
        print(L"error: ");
        for (int i = 1; i < argc - 3; i++) {
            print(argv[i]);
            print(L"|");
        }
        return EXIT_FAILURE;
    }
    const wchar_t *name = line;
    for (int i = 1; i < argc; i++)
        name = wcsstr(argv[i], L"-DTAG=") == argv[i] ? argv[i] + wcslen(L"-DTAG=") : name;
    (void)swprintf(path, LONGEST_TEXT, L"%ls/%ls.spv", folder, name);
    return CopyFileW(path, argv[argc - 1], FALSE) ? EXIT_SUCCESS : EXIT_FAILURE;
}
