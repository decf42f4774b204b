#include "clients/flags/listings.h"

#include "clients/flags/spirv_opt_flags.h"
#include "opt/optimize.h"
#include "protocol/answer/diagnostics.h"

#include <stdio.h>

enum {
    NAME_WIDTH = 30,
};

static void print_settings(size_t pass)
{
    uint32_t initial = 0;
    size_t count = 0;
    for (const char *name; (name = optimizer_describe_setting(pass, count, &initial)); count++)
        printf("%s%s=%u", count > 0 ? "," : " {", name, initial);
    puts(count > 0 ? "}" : "");
}

void print_passes(const CommandLine *line)
{
    (void)line;
    PassDescription step;
    for (size_t i = 0; optimizer_describe_pass(i, &step); i++) {
        printf("%-*s  %s", NAME_WIDTH, step.name, step.summary);
        print_settings(i);
    }
    for (size_t i = 0; optimizer_describe_preset(i, &step); i++)
        printf("%-*s  Preset: %s\n", NAME_WIDTH, step.name, step.summary);
}

void print_warnings(const CommandLine *line)
{
    (void)line;
    CodeDescription code;
    for (size_t i = 0; optimizer_describe_code(i, &code); i++)
        printf("%-*s  %-7s  %s\n", NAME_WIDTH, code.code, severity_name(code.severity), code.summary);
}

void print_spirv_opt_flags(const CommandLine *line)
{
    (void)line;
    static const char *const status_names[] = {
        [FLAG_NATIVE] = "native",
        [FLAG_MAPPED] = "mapped",
        [FLAG_IMPLIED] = "implied",
        [FLAG_REFUSED] = "refused",
    };
    for (size_t i = 0; spirv_opt_flag_at(i); i++) {
        const SpirvOptFlag *flag = spirv_opt_flag_at(i);
        printf("%-44s %s", flag->flag, status_names[flag->status]);
        if (flag->steps)
            printf(" --passes=%s", flag->steps);
        if (flag->option)
            printf(" %s", flag->option);
        puts("");
    }
}
