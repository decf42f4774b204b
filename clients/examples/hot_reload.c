/* The engine's side of hot reload. It subscribes to two shaders, swaps its pipeline when either changes, and draws a
 * frame into a PPM file. A shader that asks for more than the renderer has is refused. All that concerns libspvopt is
 * in this file.
 *
 *   hot_reload [--symbols=DIR] FRAME.ppm [ADDRESS [CHANNEL]]
 *
 * With --symbols it runs as a shipped game does: the driver gets stripped modules, and debuggers find their twins in
 * DIR.
 */
#include "renderer.h"

#include <signal.h>
#include <spvopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAME_MS = 16,
    MESSAGE_SIZE = 512,
};

static const char *const shader_names[STAGE_COUNT] = {[STAGE_VERTEX] = "screen.vert", [STAGE_FRAGMENT] = "screen.frag"};
static const char *const stage_names[STAGE_COUNT] = {[STAGE_VERTEX] = "vert", [STAGE_FRAGMENT] = "frag"};

static const char *symbols_folder; /* or NULL */
static volatile sig_atomic_t should_stop;

static void ask_to_stop(int signal_number)
{
    (void)signal_number;
    should_stop = 1;
}

/* A shell has its background jobs ignore Ctrl-C, and that should hold. */
static void stop_on(int signal_number)
{
    if (signal(signal_number, SIG_IGN) != SIG_IGN)
        (void)signal(signal_number, ask_to_stop);
}

static void report_connection(spvopt_client *client, char last[MESSAGE_SIZE])
{
    char message[MESSAGE_SIZE];
    if (spvopt_client_status(client, message, sizeof message) == SPVOPT_OK)
        (void)snprintf(message, sizeof message, "connected");
    if (strcmp(message, last) != 0)
        (void)fprintf(stderr, "%s\n", message);
    memcpy(last, message, sizeof message);
}

/* Members are found by name, so they may move. */
static bool add_push_constants(const spvopt_variable *block, ShaderNeeds *needs)
{
    if (block->block_size > MOST_PUSHED_BYTES)
        return false;
    needs->pushed_bytes = (block->block_size + 3) / 4 * 4;
    const spvopt_variable *member = NULL;
    for (size_t i = 0; (member = spvopt_variable_member(block, i)); i++) {
        if (member->is_pointer)
            return false;
        if (strcmp(member->name, "tint") == 0 && strcmp(member->type, "vec4") == 0 && member->dimension_count == 0)
            needs->tint_offsets |= 1U << member->offset / 4;
    }
    return true;
}

/* Says whether the renderer can supply the variable. An unused one counts too, since the next edit may use it. */
static bool add_need(Stage stage, const spvopt_variable *variable, ShaderNeeds *needs)
{
    switch (variable->kind) {
    case SPVOPT_RESOURCE:
        if (strcmp(variable->type, "sampler2D") != 0 || variable->dimension_count > 0 || variable->set != 0 ||
            variable->binding >= MOST_TEXTURES)
            return false;
        needs->textures |= 1U << variable->binding;
        return true;
    case SPVOPT_PUSH_CONSTANTS:
        return add_push_constants(variable, needs);
    case SPVOPT_INPUT:
        return stage != STAGE_VERTEX;
    default:
        return variable->kind == SPVOPT_OUTPUT || variable->kind == SPVOPT_SPEC_CONSTANT;
    }
}

/* Every module is judged, and not only one whose layout changed: the one before it may have been refused. */
static bool find_needs(Stage stage, const spvopt_result *update, ShaderNeeds *needs)
{
    const char *name = spvopt_result_name(update);
    const spvopt_entry_point *entry = spvopt_result_entry_point(update, 0);
    if (!entry || strcmp(entry->name, "main") != 0 || strcmp(entry->stage, stage_names[stage]) != 0) {
        printf("%s is not known to have a main of its stage, so the pipeline stays\n", name);
        return false;
    }
    const spvopt_variable *variable = NULL;
    for (size_t i = 0; (variable = spvopt_result_variable(update, i)); i++) {
        if (!add_need(stage, variable, needs)) {
            printf("%s needs `%s`, which this engine lacks, so the pipeline stays\n", name, variable->name);
            return false;
        }
    }
    return true;
}

static bool save_twin(const spvopt_result *split, char path[FILENAME_MAX])
{
    size_t size = 0;
    const uint32_t *twin = spvopt_result_debug_twin(split, &size);
    if (!twin ||
        snprintf(path, FILENAME_MAX, "%s/%s.dbg.spv", symbols_folder, spvopt_result_code_hash(split)) >= FILENAME_MAX)
        return false;
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(twin, 1, size, file) == size;
    if (file && fclose(file) == 0 && written)
        return true;
    perror(path);
    return false;
}

/* A game's build does the splitting, which leaves it only the call that attaches the twin. */
static bool set_stripped_shader(Renderer *renderer, Stage stage, const uint32_t *code, size_t size, ShaderNeeds needs)
{
    spvopt_options *options = spvopt_options_create();
    bool has_options = options && spvopt_options_set(options, "pipeline", "") == SPVOPT_OK &&
                       spvopt_options_set(options, "debugInfo", "split") == SPVOPT_OK;
    spvopt_result *split = has_options ? spvopt_optimize(code, size, options) : NULL;
    char path[FILENAME_MAX];
    bool has_twin = split && save_twin(split, path);
    if (has_twin) {
        code = spvopt_result_code(split, &size);
        renderer_set_shader(renderer, stage, code, size, needs);
        renderer_attach_twin(renderer, stage, path);
    }
    spvopt_result_destroy(split);
    spvopt_options_destroy(options);
    return has_twin;
}

/* Says whether the pipeline must be made again. */
static bool take_update(Renderer *renderer, const spvopt_result *update)
{
    const char *name = spvopt_result_name(update);
    if (spvopt_result_deleted(update)) {
        printf("%s was deleted, so the pipeline stays\n", name);
        return false;
    }
    const spvopt_diagnostic *diagnostic = NULL;
    for (size_t i = 0; (diagnostic = spvopt_result_diagnostic(update, i)); i++)
        (void)fprintf(stderr, "%s:%u: %s\n", diagnostic->file ? diagnostic->file : name, diagnostic->line,
                      diagnostic->message);

    /* A build that failed can still bring a module: the last good one, for a subscriber that came late. */
    size_t size = 0;
    const uint32_t *code = spvopt_result_code(update, &size);
    if (!code || !(spvopt_result_code_changed(update) || spvopt_result_reflection_changed(update))) {
        bool has_failed = spvopt_result_status(update) != SPVOPT_OK;
        printf("%s %s, so the pipeline stays\n", name, has_failed ? "failed to build" : "has the same code");
        return false;
    }
    if (*spvopt_result_layout_changes(update))
        printf("%s: %s\n", name, spvopt_result_layout_changes(update));
    Stage stage = strcmp(name, shader_names[STAGE_VERTEX]) == 0 ? STAGE_VERTEX : STAGE_FRAGMENT;
    ShaderNeeds needs = {0};
    if (!find_needs(stage, update, &needs))
        return false;
    if (!symbols_folder || !set_stripped_shader(renderer, stage, code, size, needs))
        renderer_set_shader(renderer, stage, code, size, needs);
    return true;
}

/* The picture appears whole, so a viewer may read it at any time. */
static bool save_frame(const char *path, const uint8_t *pixels)
{
    char partial[FILENAME_MAX];
    FILE *file = snprintf(partial, sizeof partial, "%s.part", path) < FILENAME_MAX ? fopen(partial, "wb") : NULL;
    if (!file)
        return false;
    bool written = fprintf(file, "P6\n%d %d\n255\n", FRAME_SIDE, FRAME_SIDE) > 0;
    for (size_t i = 0; written && i < (size_t)FRAME_SIDE * FRAME_SIDE; i++)
        written = fwrite(pixels + i * PIXEL_BYTES, 3, 1, file) == 1;
    return fclose(file) == 0 && written && rename(partial, path) == 0;
}

static bool run(spvopt_client *client, Renderer *renderer, const char *path)
{
    char connection[MESSAGE_SIZE] = "";
    for (unsigned frame = 0; !should_stop; (void)fflush(stdout)) {
        /* A game passes 0 and never waits. This program has no swapchain to pace it. */
        bool has_new_code = false;
        for (spvopt_result *update = spvopt_client_poll(client, FRAME_MS); update;
             update = spvopt_client_poll(client, 0)) {
            has_new_code |= take_update(renderer, update);
            spvopt_result_destroy(update);
        }
        report_connection(client, connection);
        if (!has_new_code || !renderer_swap_pipeline(renderer))
            continue;
        if (!save_frame(path, renderer_draw(renderer))) {
            perror(path);
            return false;
        }
        printf("drew frame %u into %s\n", ++frame, path);
    }
    return true;
}

int main(int argc, char **argv)
{
    static const char symbols_flag[] = "--symbols=";
    if (argc > 1 && strncmp(argv[1], symbols_flag, strlen(symbols_flag)) == 0) {
        symbols_folder = *++argv + strlen(symbols_flag);
        argc--;
    }
    if (argc < 2 || argc > 4 || argv[1][0] == '-') {
        (void)fputs("usage: hot_reload [--symbols=DIR] FRAME.ppm [ADDRESS [CHANNEL]]\n", stderr);
        return 2;
    }
    stop_on(SIGINT);
    stop_on(SIGTERM);

    spvopt_client *client = spvopt_client_create(argc > 2 ? argv[2] : NULL, NULL, NULL);
    bool is_subscribed = client != NULL;
    for (Stage stage = 0; is_subscribed && stage < STAGE_COUNT; stage++)
        is_subscribed = spvopt_client_subscribe(client, shader_names[stage], argc > 3 ? argv[3] : NULL) == SPVOPT_OK;
    if (!is_subscribed) {
        char message[MESSAGE_SIZE] = "out of memory";
        if (client)
            spvopt_client_status(client, message, sizeof message);
        (void)fprintf(stderr, "cannot subscribe: %s\n", message);
        spvopt_client_destroy(client);
        return 2;
    }
    Renderer *renderer = renderer_create();
    bool succeeded = run(client, renderer, argv[1]);
    renderer_destroy(renderer);
    spvopt_client_destroy(client);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
