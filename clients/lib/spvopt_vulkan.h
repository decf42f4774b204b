/* Tells Vulkan's tools where the debug twin of a shipped module is. This header needs no library, and no Vulkan
 * prototypes. */
#ifndef SPVOPT_VULKAN_H
#define SPVOPT_VULKAN_H

#include <stdbool.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

/* Call it before making a pipeline of the module. `twin_path` is UTF-8, and is not opened here.
 *
 * It tags the module for RenderDoc, which looks for a relative path in its shader debug search paths. It also makes the
 * path the module's name, by which `spvopt symbolize` knows whose messages are in a log.
 *
 * Returns false if the instance was made without VK_EXT_debug_utils, or if memory runs out. Neither does any harm. */
static inline bool spvopt_attach_twin(PFN_vkGetDeviceProcAddr get_function, VkDevice device, VkShaderModule module,
                                      const char *twin_path)
{
    const uint64_t renderdoc_tag = 0x48656670eab25520ULL; /* RENDERDOC_ShaderDebugMagicValue_truncated */
    PFN_vkSetDebugUtilsObjectTagEXT set_tag =
        (PFN_vkSetDebugUtilsObjectTagEXT)get_function(device, "vkSetDebugUtilsObjectTagEXT");
    PFN_vkSetDebugUtilsObjectNameEXT set_name =
        (PFN_vkSetDebugUtilsObjectNameEXT)get_function(device, "vkSetDebugUtilsObjectNameEXT");
    const VkDebugUtilsObjectTagInfoEXT tag = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_TAG_INFO_EXT,
                                              NULL,
                                              VK_OBJECT_TYPE_SHADER_MODULE,
                                              (uint64_t)module,
                                              renderdoc_tag,
                                              strlen(twin_path),
                                              twin_path};
    const VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                                VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)module, twin_path};
    return set_tag && set_name && set_tag(device, &tag) == VK_SUCCESS && set_name(device, &name) == VK_SUCCESS;
}

#endif
