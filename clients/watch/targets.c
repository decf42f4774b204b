#include "clients/watch/targets.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/manifest/variant.h"

#include <stdlib.h>
#include <string.h>

static void on_timer(uv_timer_t *timer);

void wake_in(Watch *watch, uint64_t milliseconds)
{
    if (!uv_is_active((uv_handle_t *)&watch->timer) || uv_timer_get_due_in(&watch->timer) > milliseconds)
        uv_timer_start(&watch->timer, on_timer, milliseconds, 0);
}

static void end_sweep(Target *target)
{
    sweep_reset(&target->sweep);
    sources_drop_text(&target->sources);
    target->has_begun = false;
}

void remove_target(Target *target)
{
    linked_list_remove(&target->link);
    end_sweep(target);
    sources_free(&target->sources);
    free(target->lone_name);
    free(target->path);
    free(target);
}

void stop_watching(Watch *watch, ExitStatus status)
{
    watch->status = status;
    for_each_listed(Target, target, &watch->targets, link)
        remove_target(target);
    watch->finder->close(watch);
    uv_close((uv_handle_t *)&watch->timer, NULL);
    folder_watch_close(&watch->folders);
    builder_close(&watch->builder);
}

void mark_changed(Target *target)
{
    Watch *watch = target->watch;
    end_sweep(target);
    sweep_add(&target->sweep, target->shader->variants, target->shader->variant_count);
    target->change = ++watch->change_count;
    target->due = uv_now(&watch->loop) + SETTLE_MS;
    target->has_had_grace = false;
    if (watch->arguments->manifest)
        subscriptions_ask(&watch->subscriptions);
    wake_in(watch, SETTLE_MS);
}

static void on_built(void *context, const Variant *variant, const BuildResult *built)
{
    Target *target = context;
    Watch *watch = target->watch;
    bool is_named = urgency_of(&watch->subscriptions, variant->name) == URGENCY_NAMED;
    if (!deliver(watch->arguments, &target->sweep, variant, built, is_named)) {
        stop_watching(watch, STATUS_USAGE_OR_IO);
        return;
    }
    if (sweep_has_ended(&target->sweep)) {
        print_sweep_summary(target->shader, &target->sweep, (double)(uv_hrtime() - target->began_ns) / 1e9);
        end_sweep(target);
    } else {
        subscriptions_refresh(&watch->subscriptions); /* an engine may start in the middle of a long sweep */
    }
    wake_in(watch, 0);
}

Target *add_target(Watch *watch, const char *path)
{
    Target *target = allocate(sizeof *target);
    *target = (Target){.watch = watch, .path = copy_string(path)};
    target->sweep = (Sweep){&watch->builder, &target->sources, target, .built = on_built};
    linked_list_prepend(&watch->targets, &target->link, target);
    return target;
}

/* Editors empty a file or move it away before they write it, and a compiler writes a module in pieces. */
static bool looks_whole(const SourceFile *file)
{
    static const char function_end[] = {56, 0, 1, 0};
    Span text = buffer_span(&file->text);
    if (!path_ends_with(file->path, ".spv"))
        return text.size > 0;
    return text.size >= sizeof function_end &&
           memcmp(text.data + text.size - sizeof function_end, function_end, sizeof function_end) == 0;
}

static void begin_sweep(Target *target)
{
    Watch *watch = target->watch;
    StringList folders = shader_include_folders(&watch->arguments->build.compiler, target->shader);
    folder_watch_collect(&watch->folders, &target->sources, target->path, &folders, NULL);
    string_list_free(&folders);
    if (!looks_whole(&target->sources.files[0]) && !target->has_had_grace) {
        target->has_had_grace = true;
        target->due = uv_now(&watch->loop) + GRACE_MS;
        sources_drop_text(&target->sources);
    } else if (watch->finder->confirm(target)) {
        target->has_begun = true;
        target->began_ns = uv_hrtime();
    }
}

/* What an engine waits for goes first. Then comes the latest change, so that a save does not wait for the first build
 * of a whole tree. */
static Target *next_target(Watch *watch)
{
    uint64_t now = uv_now(&watch->loop);
    Target *best = NULL;
    Urgency best_urgency = URGENCY_NONE;
    for_each_listed(Target, target, &watch->targets, link) {
        if (!sweep_has_next(&target->sweep))
            continue;
        uint64_t delay = target->has_begun ? 0 : subscriptions_delay(&watch->subscriptions);
        if (target->due > now + delay)
            delay = target->due - now;
        Urgency urgency = sweep_rank(&target->sweep, &watch->subscriptions);
        if (delay > 0) {
            wake_in(watch, delay);
        } else if (!best || urgency < best_urgency || (urgency == best_urgency && target->change > best->change)) {
            best = target;
            best_urgency = urgency;
        }
    }
    return best;
}

static void on_timer(uv_timer_t *timer)
{
    Watch *watch = timer->data;
    for (Target *target;
         watch->builder.running_count < watch->arguments->parallelism && (target = next_target(watch));) {
        if (target->has_begun)
            sweep_start_next(&target->sweep);
        else
            begin_sweep(target);
    }
}
