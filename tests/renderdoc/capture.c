/* Makes lavapipe/run_compute.c capture its dispatch in RenderDoc, to a file whose name starts with $CAPTURE_PREFIX.
 *
 * Link the two with -Wl,--wrap=vkCreateCommandPool,--wrap=vkQueueWaitIdle: those calls open and close the dispatch.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <renderdoc_app.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
VkResult __real_vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkCommandPool *pool);
VkResult __wrap_vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkCommandPool *pool);
VkResult __real_vkQueueWaitIdle(VkQueue queue);
VkResult __wrap_vkQueueWaitIdle(VkQueue queue);

/* The Vulkan loader has mapped the library by now, if RenderDoc's layer is on. */
static RENDERDOC_API_1_4_0 *renderdoc(void)
{
    void *library = dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD);
    const pRENDERDOC_GetAPI get_api = library ? (pRENDERDOC_GetAPI)dlsym(library, "RENDERDOC_GetAPI") : NULL;
    void *api = NULL;
    if (!get_api || !get_api(eRENDERDOC_API_Version_1_4_0, &api)) {
        fputs("capture: RenderDoc is not loaded; set ENABLE_VULKAN_RENDERDOC_CAPTURE=1\n", stderr);
        exit(EXIT_FAILURE);
    }
    return api;
}

VkResult __wrap_vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    renderdoc()->SetCaptureFilePathTemplate(getenv("CAPTURE_PREFIX"));
    renderdoc()->StartFrameCapture(NULL, NULL);
    return __real_vkCreateCommandPool(device, info, allocator, pool);
}

VkResult __wrap_vkQueueWaitIdle(VkQueue queue)
{
    const VkResult result = __real_vkQueueWaitIdle(queue);
    return renderdoc()->EndFrameCapture(NULL, NULL) ? result : VK_ERROR_UNKNOWN;
}
/* NOLINTEND(bugprone-reserved-identifier) */
