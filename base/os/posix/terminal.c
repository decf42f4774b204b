#include "base/os/terminal.h"

#include <locale.h>
#include <sys/ioctl.h>
#include <wchar.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum {
    USUAL_TERMINAL_WIDTH = 80,
};

size_t os_terminal_width(uv_file file)
{
    struct winsize size;
    if (ioctl(file, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col > 0 ? size.ws_col : USUAL_TERMINAL_WIDTH;
}

size_t os_character_width(uint32_t code_point)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
    if (!unicode)
        return 1;
    locale_t previous = uselocale(unicode);
    int width = wcwidth((wchar_t)code_point);
    uselocale(previous);
    freelocale(unicode);
    return width < 0 ? 1 : (size_t)width;
}
