#include "clients/build/scheduler.h"

#include "base/allocate.h"
#include "clients/compile/builder.h"

#include <stdlib.h>

enum {
    WINDOW_PER_CORE = 64, /* tasks that may have begun while an earlier one is not done. This bounds the memory */
};

typedef enum SlotState {
    SLOT_READY, /* for a thread */
    SLOT_ON_THREAD,
    SLOT_WANTS_TEXT,
    SLOT_WANTS_MODULE,
    SLOT_IN_COMPILER,
    SLOT_AWAITS_EQUAL, /* another task is compiling the same text */
    SLOT_DONE,
} SlotState;

/* A text that this build has compiled, or is compiling. */
typedef struct Claim {
    IndexEntry entry;
    ListNode link;
    bool is_fulfilled;
} Claim;

typedef struct Scheduler Scheduler;

typedef struct TaskSlot {
    Scheduler *scheduler;
    ListNode link;
    BuildTask task;
    SlotState state;
    TaskNeed need;
    bool knows_text; /* for the loop, which may not read the task while a thread has it */
    bool has_waited;
    Claim *claim; /* that it holds or awaits */
    Compilation *compilation;
    CompileOptions options;
    uv_work_t work;
} TaskSlot;

struct Scheduler {
    Schedule *schedule;
    uv_loop_t loop;
    Builder builder;
    bool has_loop; /* a build with nothing to do starts none, and so makes no scratch folder */
    bool is_planned;
    bool is_stopping;
    LinkedList slots;
    size_t busy_count;
    DigestIndex claims_by_key;
    LinkedList claims;
    size_t done_count;
    size_t failed_count;
};

static void advance(Scheduler *scheduler);

static void end_task(TaskSlot *slot)
{
    Scheduler *scheduler = slot->scheduler;
    BuildTask *task = &slot->task;
    slot->state = SLOT_DONE;
    slot->knows_text = true;
    if (slot->claim)
        slot->claim->is_fulfilled = true;
    /* What this very build put in the cache was no hit. */
    bool is_fresh = task->has_text_key && index_find(&scheduler->claims_by_key, &task->text_key);
    for (VariantOutcome *outcome = task->outcomes; outcome < task->outcomes + task->count; outcome++) {
        outcome->origin = is_fresh && outcome->origin == ORIGIN_CACHE ? ORIGIN_BUILT : outcome->origin;
        scheduler->failed_count += !outcome->record.is_ok;
    }
    scheduler->done_count += task->count;
    source_set_release(task->set);
    task->set = NULL;
}

static void advance_on_thread(uv_work_t *work)
{
    TaskSlot *slot = work->data;
    slot->need = task_advance(&slot->task);
}

static void on_advanced(uv_work_t *work, int status)
{
    (void)status;
    TaskSlot *slot = work->data;
    slot->scheduler->busy_count--;
    slot->knows_text = slot->need != NEEDS_TEXT;
    if (slot->need == NEEDS_NOTHING)
        end_task(slot);
    else
        slot->state = slot->need == NEEDS_TEXT ? SLOT_WANTS_TEXT : SLOT_WANTS_MODULE;
    advance(slot->scheduler);
}

static void leave_compiler(TaskSlot *slot)
{
    slot->compilation = NULL;
    slot->state = SLOT_READY;
    slot->scheduler->busy_count--;
    string_list_free(&slot->options.defines);
}

static void on_compiled(void *context, CompilerResult compiled)
{
    TaskSlot *slot = context;
    leave_compiler(slot);
    slot->task.compiled = compiled;
    slot->task.has_text = true;
    slot->task.has_compiled = slot->need == NEEDS_MODULE;
    advance(slot->scheduler);
}

static void enter_compiler(TaskSlot *slot)
{
    Scheduler *scheduler = slot->scheduler;
    slot->state = SLOT_IN_COMPILER;
    slot->options = variant_compile_options(slot->task.variants);
    CompileRequest request = {slot->task.project->compiler, &slot->task.set->sources,
                              slot->need == NEEDS_TEXT ? STEP_PREPROCESS : STEP_COMPILE, slot->options};
    scheduler->busy_count++;
    scheduler->schedule->compilation_count += slot->need == NEEDS_MODULE;
    slot->compilation = compilation_start(scheduler->builder.compilers, &request, on_compiled, slot);
}

/* Of the tasks with one text, the first compiles, and the others then find its results in the cache. */
static void compile_or_wait(TaskSlot *slot)
{
    Scheduler *scheduler = slot->scheduler;
    if (!slot->task.is_cacheable || slot->has_waited) {
        enter_compiler(slot);
        return;
    }
    slot->claim = index_find(&scheduler->claims_by_key, &slot->task.text_key);
    if (slot->claim) {
        slot->state = SLOT_AWAITS_EQUAL;
        slot->has_waited = true;
        return;
    }
    slot->claim = allocate(sizeof *slot->claim);
    slot->claim->entry.key = slot->task.text_key;
    index_add(&scheduler->claims_by_key, &slot->claim->entry, slot->claim);
    linked_list_append(&scheduler->claims, &slot->claim->link, slot->claim);
    enter_compiler(slot);
}

static void stop(Scheduler *scheduler)
{
    scheduler->is_stopping = true;
    for_each_listed(TaskSlot, slot, &scheduler->slots, link) {
        if (slot->compilation) {
            compilation_cancel(slot->compilation);
            leave_compiler(slot);
        }
    }
}

static void on_interrupted(void *context)
{
    Scheduler *scheduler = context;
    scheduler->schedule->was_interrupted = true;
    stop(scheduler);
    advance(scheduler);
}

static bool begin_loop(Scheduler *scheduler)
{
    if (scheduler->has_loop)
        return true;
    scheduler->builder =
        (Builder){&scheduler->loop, scheduler->schedule->settings, scheduler, .interrupted = on_interrupted};
    scheduler->has_loop = builder_begin(&scheduler->builder, "spvopt build", scheduler->schedule->parallelism);
    scheduler->is_stopping = !scheduler->has_loop;
    return scheduler->has_loop;
}

/* A compiler records its macros in the module. So that the same build gives the same bytes, it is always the first of
 * equal variants that is compiled, and none may begin while an earlier one's text is unknown. */
static void start_step(TaskSlot *slot, bool are_earlier_texts_known)
{
    Scheduler *scheduler = slot->scheduler;
    if (slot->state == SLOT_WANTS_MODULE && are_earlier_texts_known)
        compile_or_wait(slot);
    if (slot->state == SLOT_AWAITS_EQUAL && slot->claim->is_fulfilled)
        slot->state = SLOT_READY;
    if (slot->state == SLOT_WANTS_TEXT) {
        enter_compiler(slot);
    } else if (slot->state == SLOT_READY && begin_loop(scheduler)) {
        slot->state = SLOT_ON_THREAD;
        slot->work.data = slot;
        scheduler->busy_count++;
        uv_queue_work(&scheduler->loop, &slot->work, advance_on_thread, on_advanced);
    }
}

static bool has_room(const Scheduler *scheduler)
{
    return !scheduler->is_stopping && scheduler->busy_count < scheduler->schedule->parallelism;
}

static void start_steps(Scheduler *scheduler)
{
    bool are_texts_known = true;
    for_each_listed(TaskSlot, slot, &scheduler->slots, link) {
        if (!has_room(scheduler))
            break;
        start_step(slot, are_texts_known);
        are_texts_known = are_texts_known && slot->knows_text;
    }
}

static bool is_settled(const BuildTask *task)
{
    for (size_t i = 0; i < task->count; i++) {
        if (task->outcomes[i].origin == ORIGIN_NONE)
            return false;
    }
    return true;
}

static bool add_task(Scheduler *scheduler)
{
    if (!has_room(scheduler) || scheduler->is_planned ||
        scheduler->slots.length >= WINDOW_PER_CORE * scheduler->schedule->parallelism)
        return false;
    TaskSlot *slot = allocate(sizeof *slot);
    scheduler->is_planned = !planner_next(scheduler->schedule->planner, &slot->task);
    if (scheduler->is_planned) {
        free(slot);
        return false;
    }
    slot->scheduler = scheduler;
    linked_list_append(&scheduler->slots, &slot->link, slot);
    if (is_settled(&slot->task))
        end_task(slot);
    return true;
}

static void free_slot(TaskSlot *slot)
{
    linked_list_remove(&slot->link);
    task_free(&slot->task);
    free(slot);
}

static void hand_back_tasks(Scheduler *scheduler)
{
    const Schedule *schedule = scheduler->schedule;
    for (TaskSlot *slot;
         !scheduler->is_stopping && (slot = linked_list_first(&scheduler->slots)) && slot->state == SLOT_DONE;) {
        if (!schedule->task_ended(schedule->context, &slot->task))
            stop(scheduler);
        free_slot(slot);
    }
}

static void advance(Scheduler *scheduler)
{
    do {
        hand_back_tasks(scheduler);
        start_steps(scheduler);
        progress_show(scheduler->schedule->progress, scheduler->done_count, scheduler->failed_count);
    } while (add_task(scheduler));
    if (scheduler->has_loop && scheduler->builder.compilers && scheduler->busy_count == 0)
        builder_close(&scheduler->builder);
}

bool run_schedule(Schedule *schedule)
{
    Scheduler scheduler = {.schedule = schedule};
    advance(&scheduler);
    if (scheduler.has_loop)
        builder_run(&scheduler.builder);
    progress_hide(schedule->progress);
    for_each_listed(TaskSlot, slot, &scheduler.slots, link)
        free_slot(slot);
    for_each_listed(Claim, claim, &scheduler.claims, link) {
        linked_list_remove(&claim->link);
        index_remove(&scheduler.claims_by_key, &claim->entry);
        free(claim);
    }
    return !scheduler.is_stopping;
}
