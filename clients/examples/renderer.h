/* Plain Vulkan 1.2, without a window: draws one triangle into an image, and reads it back. A failure that no shader
 * could cause ends the program. */
#ifndef CLIENTS_EXAMPLES_RENDERER_H
#define CLIENTS_EXAMPLES_RENDERER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FRAME_SIDE = 256,
    PIXEL_BYTES = 4, /* red, green, blue and alpha */
};

typedef enum Stage {
    STAGE_VERTEX,
    STAGE_FRAGMENT,
    STAGE_COUNT,
} Stage;

typedef struct Renderer Renderer;

Renderer *renderer_create(void);
void renderer_destroy(Renderer *renderer);

/* The shaders may use no descriptors, push constants or vertex inputs. */
void renderer_set_shader(Renderer *renderer, Stage stage, const uint32_t *code, size_t size);

/* Returns false, and keeps the old pipeline, if a stage is missing or the driver refuses the new one. */
bool renderer_swap_pipeline(Renderer *renderer);

/* The pixels, row by row from the top. They last until the next frame. */
const uint8_t *renderer_draw(Renderer *renderer);

#endif
