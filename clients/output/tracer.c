#include "clients/output/tracer.h"

#include "base/io/descriptors.h"
#include "base/utf8.h"

#include <stdio.h>

static double milliseconds(uv_timeval_t time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static Moment now(void)
{
    uv_rusage_t usage = {0};
    uv_getrusage(&usage);
    return (Moment){(double)uv_hrtime() / 1e6, milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
                    usage.ru_maxrss};
}

static void enter_stage(void *context, const char *stage)
{
    Tracer *tracer = context;
    if (tracer->stage) {
        Moment end = now();
        (void)fprintf(stderr, "%-32s %10.3f %10.3f %10llu\n", tracer->stage, end.wall_ms - tracer->stage_began.wall_ms,
                      end.cpu_ms - tracer->stage_began.cpu_ms, (unsigned long long)end.peak_kilobytes);
    }
    tracer->stage = stage;
    tracer->stage_began = now();
}

static void show_module(void *context, const char *next_pass, const char *text)
{
    (void)context;
    if (next_pass)
        (void)fprintf(stderr, "; IR before pass %s\n%s\n", next_pass, text);
    else
        (void)fprintf(stderr, "; IR after last pass\n%s\n", text);
}

Observer tracer_begin_job(Tracer *tracer, const char *input)
{
    Buffer heading = {0};
    buffer_append_text(&heading, "; ");
    append_printable(&heading, span_of(input));
    buffer_append_text(&heading, "\n");
    if (tracer->reports_time)
        buffer_printf(&heading, "%-32s %10s %10s %10s\n", "stage", "wall ms", "CPU ms", "peak KB");
    file_write_all(STANDARD_ERROR, buffer_span(&heading));
    buffer_free(&heading);
    return (Observer){tracer, tracer->reports_time ? enter_stage : NULL, tracer->prints_all ? show_module : NULL};
}
