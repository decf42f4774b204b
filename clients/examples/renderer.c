#include "renderer.h"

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

struct Renderer {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;

    VkImage image;
    VkDeviceMemory image_memory;
    VkImageView view;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkBuffer readback;
    VkDeviceMemory readback_memory;
    void *pixels;

    VkPipelineLayout layout;
    VkShaderModule shaders[STAGE_COUNT];
    VkPipeline pipeline;
};

static const VkRect2D whole_frame = {.extent = {FRAME_SIDE, FRAME_SIDE}};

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
    VK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL,
                        &renderer->instance));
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

static void create_image(Renderer *renderer)
{
    VkDevice device = renderer->device;
    VK(vkCreateImage(device,
                     INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = FORMAT,
                          .extent = {FRAME_SIDE, FRAME_SIDE, 1}, .mipLevels = 1, .arrayLayers = 1,
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
                     NULL, &renderer->image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, renderer->image, &needs);
    renderer->image_memory = allocate_memory(renderer, needs, 0);
    VK(vkBindImageMemory(device, renderer->image, renderer->image_memory, 0));
    VK(vkCreateImageView(device,
                         INFO(VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = renderer->image,
                              .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT,
                              .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}),
                         NULL, &renderer->view));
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
                                .attachmentCount = 1, .pAttachments = &renderer->view, .width = FRAME_SIDE,
                                .height = FRAME_SIDE, .layers = 1),
                           NULL, &renderer->framebuffer));
    VK(vkCreatePipelineLayout(renderer->device,
                              INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .flags = 0), NULL,
                              &renderer->layout));
}

Renderer *renderer_create(void)
{
    Renderer *renderer = calloc(1, sizeof *renderer);
    require(renderer != NULL, "calloc");
    open_device(renderer);
    create_image(renderer);
    create_readback(renderer);
    create_pass(renderer);
    return renderer;
}

void renderer_destroy(Renderer *renderer)
{
    VkDevice device = renderer->device;
    vkDestroyPipeline(device, renderer->pipeline, NULL);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        vkDestroyShaderModule(device, renderer->shaders[stage], NULL);
    vkDestroyPipelineLayout(device, renderer->layout, NULL);
    vkDestroyBuffer(device, renderer->readback, NULL);
    vkFreeMemory(device, renderer->readback_memory, NULL);
    vkDestroyFramebuffer(device, renderer->framebuffer, NULL);
    vkDestroyRenderPass(device, renderer->pass, NULL);
    vkDestroyImageView(device, renderer->view, NULL);
    vkDestroyImage(device, renderer->image, NULL);
    vkFreeMemory(device, renderer->image_memory, NULL);
    vkDestroyCommandPool(device, renderer->pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(renderer->instance, NULL);
    free(renderer);
}

void renderer_set_shader(Renderer *renderer, Stage stage, const uint32_t *code, size_t size)
{
    vkDestroyShaderModule(renderer->device, renderer->shaders[stage], NULL);
    VK(vkCreateShaderModule(renderer->device,
                            INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code),
                            NULL, &renderer->shaders[stage]));
}

bool renderer_swap_pipeline(Renderer *renderer)
{
    static const VkShaderStageFlagBits bits[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!renderer->shaders[stage])
            return false;
        stages[stage] = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = bits[stage],
                              .module = renderer->shaders[stage], .pName = "main");
    }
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
        .layout = renderer->layout,
        .renderPass = renderer->pass,
    };
    VkPipeline pipeline;
    if (vkCreateGraphicsPipelines(renderer->device, VK_NULL_HANDLE, 1, &description, NULL, &pipeline) != VK_SUCCESS) {
        (void)fputs("the driver refuses these shaders, so the pipeline stays\n", stderr);
        return false;
    }
    /* No frame is in flight here. An engine destroys the old pipeline once the last frame that uses it is done. */
    vkDestroyPipeline(renderer->device, renderer->pipeline, NULL);
    renderer->pipeline = pipeline;
    return true;
}

const uint8_t *renderer_draw(Renderer *renderer)
{
    VkCommandBuffer commands = renderer->commands;
    VK(vkResetCommandPool(renderer->device, renderer->pool, 0));
    VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
    vkCmdBeginRenderPass(commands,
                         INFO(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = renderer->pass,
                              .framebuffer = renderer->framebuffer, .renderArea = whole_frame, .clearValueCount = 1,
                              .pClearValues = &(VkClearValue){{{0}}}),
                         VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);

    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {FRAME_SIDE, FRAME_SIDE, 1}};
    vkCmdCopyImageToBuffer(commands, renderer->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, renderer->readback, 1,
                           &all);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_HOST_READ_BIT),
                         0, NULL, 0, NULL);
    VK(vkEndCommandBuffer(commands));
    VK(vkQueueSubmit(renderer->queue, 1,
                     INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                     VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(renderer->queue));
    return renderer->pixels;
}
