#include "renderer.h"

#include <spvopt_vulkan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})
#define VK(call) require((call) >= VK_SUCCESS, #call)

enum {
    MOST_QUEUE_FAMILIES = 16,
};

/* A pipeline, and all that must match its layout. */
typedef struct Pipeline {
    ShaderNeeds needs; /* of both stages */
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline handle;
} Pipeline;

typedef struct Image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
} Image;

struct Renderer {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;

    Image texture;
    VkSampler sampler;
    Image target;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkBuffer readback;
    VkDeviceMemory readback_memory;
    void *pixels;

    VkShaderModule shaders[STAGE_COUNT];
    ShaderNeeds needs[STAGE_COUNT];
    Pipeline pipeline;
};

static const VkRect2D whole_frame = {.extent = {FRAME_SIDE, FRAME_SIDE}};
static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

static void require(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "hot_reload: %.*s failed\n", (int)strcspn(what, "("), what);
        exit(EXIT_FAILURE);
    }
}

static uint32_t find_graphics_family(VkPhysicalDevice gpu)
{
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    uint32_t family = 0;
    while (family < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        family++;
    require(family < count, "finding a graphics queue");
    return family;
}

/* Modules with debug info need this before Vulkan 1.3, and a driver that lacks it needs --debug-info=strip. */
static VkResult create_device(Renderer *renderer, uint32_t family, bool takes_debug_info)
{
    const VkDeviceQueueCreateInfo *queue =
        INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1,
             .pQueuePriorities = &(float){1});
    const char *extension = VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME;
    return vkCreateDevice(renderer->gpu,
                          INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = queue, .enabledExtensionCount = takes_debug_info,
                               .ppEnabledExtensionNames = &extension),
                          NULL, &renderer->device);
}

static void open_device(Renderer *renderer)
{
    const VkApplicationInfo *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2);
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME; /* which the loader itself provides */
    VK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application,
                             .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension),
                        NULL, &renderer->instance));
    uint32_t count = 1;
    VK(vkEnumeratePhysicalDevices(renderer->instance, &count, &renderer->gpu));
    require(count > 0, "finding a Vulkan device");
    uint32_t family = find_graphics_family(renderer->gpu);
    if (create_device(renderer, family, true) != VK_SUCCESS)
        VK(create_device(renderer, family, false));
    vkGetDeviceQueue(renderer->device, family, 0, &renderer->queue);
    VK(vkCreateCommandPool(renderer->device,
                           INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family), NULL,
                           &renderer->pool));
    VK(vkAllocateCommandBuffers(renderer->device,
                                INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = renderer->pool, .commandBufferCount = 1),
                                &renderer->commands));
}

static VkDeviceMemory allocate_memory(const Renderer *renderer, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(renderer->gpu, &offer);
    uint32_t type = 0;
    while (type < offer.memoryTypeCount &&
           !(needs.memoryTypeBits >> type & 1 && (offer.memoryTypes[type].propertyFlags & flags) == flags))
        type++;
    require(type < offer.memoryTypeCount, "finding a type of memory");
    VkDeviceMemory memory;
    VK(vkAllocateMemory(
        renderer->device,
        INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type), NULL,
        &memory));
    return memory;
}

static Image create_image(const Renderer *renderer, uint32_t side, VkImageUsageFlags usage)
{
    Image image;
    VkDevice device = renderer->device;
    VK(vkCreateImage(device,
                     INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = FORMAT,
                          .extent = {side, side, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
                          .usage = usage),
                     NULL, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image.handle, &needs);
    image.memory = allocate_memory(renderer, needs, 0);
    VK(vkBindImageMemory(device, image.handle, image.memory, 0));
    VK(vkCreateImageView(device,
                         INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image.handle,
                              .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT, .subresourceRange = whole_image),
                         NULL, &image.view));
    return image;
}

static void destroy_image(VkDevice device, Image image)
{
    vkDestroyImageView(device, image.view, NULL);
    vkDestroyImage(device, image.handle, NULL);
    vkFreeMemory(device, image.memory, NULL);
}

static VkCommandBuffer begin_commands(const Renderer *renderer)
{
    VK(vkResetCommandPool(renderer->device, renderer->pool, 0));
    VK(vkBeginCommandBuffer(renderer->commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
    return renderer->commands;
}

static void run_commands(const Renderer *renderer)
{
    VK(vkEndCommandBuffer(renderer->commands));
    VK(vkQueueSubmit(renderer->queue, 1,
                     INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &renderer->commands),
                     VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(renderer->queue));
}

static void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to)
{
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         0, NULL, 1,
                         INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                              .oldLayout = from, .newLayout = to, .image = image, .subresourceRange = whole_image));
}

/* An engine would look up each binding's name in its materials. */
static void create_texture(Renderer *renderer)
{
    renderer->texture = create_image(renderer, 1, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VK(vkCreateSampler(renderer->device, INFO(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, .flags = 0), NULL,
                       &renderer->sampler));
    VkImage image = renderer->texture.handle;
    VkCommandBuffer commands = begin_commands(renderer);
    change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, &(VkClearColorValue){{0, 1, 0, 1}}, 1,
                         &whole_image);
    change_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    run_commands(renderer);
}

static void create_readback(Renderer *renderer)
{
    VkDevice device = renderer->device;
    VK(vkCreateBuffer(device,
                      INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = FRAME_SIDE * FRAME_SIDE * PIXEL_BYTES,
                           .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT),
                      NULL, &renderer->readback));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, renderer->readback, &needs);
    renderer->readback_memory =
        allocate_memory(renderer, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(device, renderer->readback, renderer->readback_memory, 0));
    VK(vkMapMemory(device, renderer->readback_memory, 0, VK_WHOLE_SIZE, 0, &renderer->pixels));
}

static void create_pass(Renderer *renderer)
{
    VkAttachmentDescription attachment = {.format = FORMAT,
                                          .samples = VK_SAMPLE_COUNT_1_BIT,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                          .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    VkAttachmentReference colour = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &colour};
    VkSubpassDependency before_copy = {.dstSubpass = VK_SUBPASS_EXTERNAL,
                                       .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                       .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                       .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT};
    VK(vkCreateRenderPass(renderer->device,
                          INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 1,
                               .pAttachments = &attachment, .subpassCount = 1, .pSubpasses = &subpass,
                               .dependencyCount = 1, .pDependencies = &before_copy),
                          NULL, &renderer->pass));
    VK(vkCreateFramebuffer(renderer->device,
                           INFO(VkFramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = renderer->pass,
                                .attachmentCount = 1, .pAttachments = &renderer->target.view, .width = FRAME_SIDE,
                                .height = FRAME_SIDE, .layers = 1),
                           NULL, &renderer->framebuffer));
}

static void create_layout(const Renderer *renderer, Pipeline *pipeline)
{
    VkDevice device = renderer->device;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    VkDescriptorSetLayoutBinding bindings[MOST_TEXTURES];
    uint32_t count = 0;
    for (uint32_t binding = 0; binding < MOST_TEXTURES; binding++) {
        if (pipeline->needs.textures >> binding & 1)
            bindings[count++] = (VkDescriptorSetLayoutBinding){binding, type, 1, both_stages, NULL};
    }
    VK(vkCreateDescriptorSetLayout(device,
                                   INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                        .bindingCount = count, .pBindings = bindings),
                                   NULL, &pipeline->set_layout));
    VkPushConstantRange pushed = {both_stages, 0, pipeline->needs.pushed_bytes};
    VK(vkCreatePipelineLayout(device,
                              INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                   .pSetLayouts = &pipeline->set_layout, .pushConstantRangeCount = pushed.size > 0,
                                   .pPushConstantRanges = &pushed),
                              NULL, &pipeline->layout));

    VkDescriptorPoolSize room = {type, MOST_TEXTURES};
    VK(vkCreateDescriptorPool(device,
                              INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                   .poolSizeCount = 1, .pPoolSizes = &room),
                              NULL, &pipeline->pool));
    VK(vkAllocateDescriptorSets(device,
                                INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                     .descriptorPool = pipeline->pool, .descriptorSetCount = 1,
                                     .pSetLayouts = &pipeline->set_layout),
                                &pipeline->set));
    VkDescriptorImageInfo texture = {renderer->sampler, renderer->texture.view,
                                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    for (uint32_t i = 0; i < count; i++)
        vkUpdateDescriptorSets(device, 1,
                               INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = pipeline->set,
                                    .dstBinding = bindings[i].binding, .descriptorCount = 1, .descriptorType = type,
                                    .pImageInfo = &texture),
                               0, NULL);
}

static void destroy_pipeline(VkDevice device, Pipeline pipeline)
{
    vkDestroyPipeline(device, pipeline.handle, NULL);
    vkDestroyPipelineLayout(device, pipeline.layout, NULL);
    vkDestroyDescriptorPool(device, pipeline.pool, NULL);
    vkDestroyDescriptorSetLayout(device, pipeline.set_layout, NULL);
}

Renderer *renderer_create(void)
{
    Renderer *renderer = calloc(1, sizeof *renderer);
    require(renderer != NULL, "calloc");
    open_device(renderer);
    create_texture(renderer);
    renderer->target =
        create_image(renderer, FRAME_SIDE, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    create_readback(renderer);
    create_pass(renderer);
    return renderer;
}

void renderer_destroy(Renderer *renderer)
{
    VkDevice device = renderer->device;
    destroy_pipeline(device, renderer->pipeline);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        vkDestroyShaderModule(device, renderer->shaders[stage], NULL);
    vkDestroyBuffer(device, renderer->readback, NULL);
    vkFreeMemory(device, renderer->readback_memory, NULL);
    vkDestroyFramebuffer(device, renderer->framebuffer, NULL);
    vkDestroyRenderPass(device, renderer->pass, NULL);
    destroy_image(device, renderer->target);
    vkDestroySampler(device, renderer->sampler, NULL);
    destroy_image(device, renderer->texture);
    vkDestroyCommandPool(device, renderer->pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(renderer->instance, NULL);
    free(renderer);
}

void renderer_set_shader(Renderer *renderer, Stage stage, const uint32_t *code, size_t size, ShaderNeeds needs)
{
    renderer->needs[stage] = needs;
    vkDestroyShaderModule(renderer->device, renderer->shaders[stage], NULL);
    VK(vkCreateShaderModule(renderer->device,
                            INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code),
                            NULL, &renderer->shaders[stage]));
}

void renderer_attach_twin(Renderer *renderer, Stage stage, const char *path)
{
    require(spvopt_attach_twin(vkGetDeviceProcAddr, renderer->device, renderer->shaders[stage], path),
            "attaching a twin");
}

bool renderer_swap_pipeline(Renderer *renderer)
{
    static const VkShaderStageFlagBits bits[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    Pipeline pipeline = {0};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!renderer->shaders[stage])
            return false;
        stages[stage] = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = bits[stage],
                              .module = renderer->shaders[stage], .pName = "main");
        ShaderNeeds needs = renderer->needs[stage];
        pipeline.needs.textures |= needs.textures;
        pipeline.needs.tint_offsets |= needs.tint_offsets;
        if (needs.pushed_bytes > pipeline.needs.pushed_bytes)
            pipeline.needs.pushed_bytes = needs.pushed_bytes;
    }
    create_layout(renderer, &pipeline);
    VkViewport viewport = {.width = FRAME_SIDE, .height = FRAME_SIDE, .maxDepth = 1};
    VkPipelineColorBlendAttachmentState overwrite = {.colorWriteMask =
                                                         VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                         VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    VkGraphicsPipelineCreateInfo description = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = STAGE_COUNT,
        .pStages = stages,
        .pVertexInputState =
            INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .flags = 0),
        .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState =
            INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                 .pViewports = &viewport, .scissorCount = 1, .pScissors = &whole_frame),
        .pRasterizationState =
            INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState = INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                  .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState = INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                 .attachmentCount = 1, .pAttachments = &overwrite),
        .layout = pipeline.layout,
        .renderPass = renderer->pass,
    };
    if (vkCreateGraphicsPipelines(renderer->device, VK_NULL_HANDLE, 1, &description, NULL, &pipeline.handle) !=
        VK_SUCCESS) {
        destroy_pipeline(renderer->device, pipeline);
        (void)fputs("the driver refuses these shaders, so the pipeline stays\n", stderr);
        return false;
    }
    /* No frame is in flight here. An engine destroys the old pipeline once the last frame that uses it is done. */
    destroy_pipeline(renderer->device, renderer->pipeline);
    renderer->pipeline = pipeline;
    return true;
}

static void bind_pipeline(VkCommandBuffer commands, const Pipeline *pipeline)
{
    static const float tint[] = {1, 0.4F, 0, 1};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->layout, 0, 1, &pipeline->set, 0, NULL);
    float words[MOST_PUSHED_BYTES / sizeof(float)] = {0};
    for (size_t i = 0; i * sizeof(float) + sizeof tint <= sizeof words; i++) {
        if (pipeline->needs.tint_offsets >> i & 1)
            memcpy(&words[i], tint, sizeof tint);
    }
    if (pipeline->needs.pushed_bytes > 0)
        vkCmdPushConstants(commands, pipeline->layout, both_stages, 0, pipeline->needs.pushed_bytes, words);
}

const uint8_t *renderer_draw(Renderer *renderer)
{
    VkCommandBuffer commands = begin_commands(renderer);
    vkCmdBeginRenderPass(commands,
                         INFO(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = renderer->pass,
                              .framebuffer = renderer->framebuffer, .renderArea = whole_frame, .clearValueCount = 1,
                              .pClearValues = &(VkClearValue){{{0}}}),
                         VK_SUBPASS_CONTENTS_INLINE);
    bind_pipeline(commands, &renderer->pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);

    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {FRAME_SIDE, FRAME_SIDE, 1}};
    vkCmdCopyImageToBuffer(commands, renderer->target.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, renderer->readback,
                           1, &all);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_HOST_READ_BIT),
                         0, NULL, 0, NULL);
    run_commands(renderer);
    return renderer->pixels;
}
