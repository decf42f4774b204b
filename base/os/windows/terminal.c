#include "base/os/terminal.h"

#include "base/macros.h"

#include <stdbool.h>

size_t os_terminal_width(uv_file file)
{
    CONSOLE_SCREEN_BUFFER_INFO console;
    if (!GetConsoleScreenBufferInfo(uv_get_osfhandle(file), &console))
        return 0;
    return (size_t)(console.srWindow.Right - console.srWindow.Left) + 1;
}

/* Windows has no wcwidth(). These are the blocks of East Asian characters and of emoji that Unicode calls wide. */
static bool is_wide(uint32_t code_point)
{
    static const uint32_t ranges[][2] = {
        {0x1100, 0x115F},   {0x2E80, 0x303E},   {0x3041, 0xA4CF},   {0xAC00, 0xD7A3},
        {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},
        {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (code_point >= ranges[i][0] && code_point <= ranges[i][1])
            return true;
    }
    return false;
}

size_t os_character_width(uint32_t code_point)
{
    WORD kind = 0;
    if (code_point > 0xFF && code_point <= 0xFFFF)
        GetStringTypeW(CT_CTYPE3, &(wchar_t){(wchar_t)code_point}, 1, &kind);
    /* A letter with an accent counts as non-spacing too. */
    return (kind & (C3_NONSPACING | C3_ALPHA)) == C3_NONSPACING ? 0 : is_wide(code_point) ? 2 : 1;
}
