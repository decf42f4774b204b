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
    MOST_TEXTURES = 16,
    MOST_PUSHED_BYTES = 128, /* which every device has room for */
};

typedef enum Stage {
    STAGE_VERTEX,
    STAGE_FRAGMENT,
    STAGE_COUNT,
} Stage;

/* All that this renderer can give a shader. */
typedef struct ShaderNeeds {
    uint32_t textures; /* a bit for each binding of set 0 that is one sampler2D. Each shows plain green */
    uint32_t pushed_bytes;
    uint32_t tint_offsets; /* a bit for each word of the push constants at which a vec4 gets orange. The rest are 0 */
} ShaderNeeds;

typedef struct Renderer Renderer;

Renderer *renderer_create(void);
void renderer_destroy(Renderer *renderer);

/* `needs` must be all that the shader declares: a driver may crash on a layout that lacks something. */
void renderer_set_shader(Renderer *renderer, Stage stage, const uint32_t *code, size_t size, ShaderNeeds needs);

/* Tells RenderDoc and the validation layer where the debug info of the stage's stripped shader is. */
void renderer_attach_twin(Renderer *renderer, Stage stage, const char *path);

/* Makes a pipeline, and the layout that its shaders need. Returns false, and keeps the old pipeline, if a stage is
 * missing or the driver refuses the new one. */
bool renderer_swap_pipeline(Renderer *renderer);

/* The pixels, row by row from the top. They last until the next frame. */
const uint8_t *renderer_draw(Renderer *renderer);

#endif
