/* Runs one workgroup of each of some compute shaders on the first Vulkan device. Opening it costs more than a run.
 *
 *   run_compute ENTRY [constant:ID=BITS]... [address:WORD=TARGET]... -- MODULE... <before >after
 *
 * Standard input holds the storage buffers of set 0, bindings 0 to 3, one after another. Each module starts from them,
 * and what it leaves is added to standard output. `constant` sets a 32-bit specialization constant. `address` stores
 * the device address of word TARGET in words WORD and WORD + 1. If $TWIN_PATH is set, it is attached to each module.
 */
#include <spvopt_vulkan.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum {
    BINDINGS = 4,
    BINDING_BYTES = 16384,
    MEMORY_BYTES = BINDINGS * BINDING_BYTES,
    MEMORY_WORDS = MEMORY_BYTES / 4,
    MAX_CONSTANTS = 16,
};

typedef struct Gpu {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
} Gpu;

typedef struct Storage {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    uint32_t *words;
} Storage;

typedef struct Bindings {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} Bindings;

typedef struct Constants {
    uint32_t count;
    VkSpecializationMapEntry entries[MAX_CONSTANTS];
    uint32_t values[MAX_CONSTANTS];
} Constants;

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "run_compute: %s\n", what);
    exit(EXIT_FAILURE);
}

static void expect_success(VkResult result, const char *call)
{
    if (result < VK_SUCCESS) {
        fprintf(stderr, "run_compute: error %d\n", result);
        fail(call);
    }
}

#define VK(call) expect_success(call, #call)
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

/* Enables every core feature that the device has, so that no shader needs to list its own. */
static Gpu open_gpu(void)
{
    Gpu gpu;
    const VkApplicationInfo *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application,
                             .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension),
                        NULL, &gpu.instance));
    uint32_t count = 1;
    VK(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical));
    if (count == 0)
        fail("no Vulkan device");

    void *newer = INFO(VkPhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = NULL);
    newer = INFO(VkPhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = newer);
    newer = INFO(VkPhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = newer);
    VkPhysicalDeviceFeatures2 *features = INFO(VkPhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = newer);
    vkGetPhysicalDeviceFeatures2(gpu.physical, features);

    /* lavapipe's first queue family computes. */
    const VkDeviceQueueCreateInfo *queue =
        INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
    const VkDeviceCreateInfo *device = INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features,
                                            .queueCreateInfoCount = 1, .pQueueCreateInfos = queue);
    VK(vkCreateDevice(gpu.physical, device, NULL, &gpu.device));
    return gpu;
}

static uint32_t host_memory_type(const Gpu *gpu, uint32_t allowed_types)
{
    const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; type++) {
        if ((allowed_types >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
            return type;
    }
    fail("no host-visible memory");
}

static Storage create_storage(const Gpu *gpu)
{
    Storage storage;
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VK(vkCreateBuffer(gpu->device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = MEMORY_BYTES, .usage = usage),
                      NULL, &storage.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, storage.buffer, &needs);
    const void *addressable =
        INFO(VkMemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    const VkMemoryAllocateInfo *allocation =
        INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .pNext = addressable, .allocationSize = needs.size,
             .memoryTypeIndex = host_memory_type(gpu, needs.memoryTypeBits));
    VK(vkAllocateMemory(gpu->device, allocation, NULL, &storage.memory));
    VK(vkBindBufferMemory(gpu->device, storage.buffer, storage.memory, 0));
    void *mapped;
    VK(vkMapMemory(gpu->device, storage.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    storage.words = mapped;
    storage.address = vkGetBufferDeviceAddress(
        gpu->device, INFO(VkBufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = storage.buffer));
    return storage;
}

static Bindings bind_storage(VkDevice device, VkBuffer buffer)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding slots[BINDINGS];
    VkDescriptorBufferInfo ranges[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++) {
        slots[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        ranges[i] = (VkDescriptorBufferInfo){buffer, (VkDeviceSize)i * BINDING_BYTES, BINDING_BYTES};
    }

    Bindings bindings;
    const VkDescriptorSetLayoutCreateInfo *set_layout =
        INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BINDINGS,
             .pBindings = slots);
    VK(vkCreateDescriptorSetLayout(device, set_layout, NULL, &bindings.set_layout));
    const VkPipelineLayoutCreateInfo *pipeline_layout = INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                                             .setLayoutCount = 1, .pSetLayouts = &bindings.set_layout);
    VK(vkCreatePipelineLayout(device, pipeline_layout, NULL, &bindings.pipeline_layout));
    const VkDescriptorPoolSize pool_size = {type, BINDINGS};
    const VkDescriptorPoolCreateInfo *pool = INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                                  .poolSizeCount = 1, .pPoolSizes = &pool_size);
    VK(vkCreateDescriptorPool(device, pool, NULL, &bindings.pool));
    const VkDescriptorSetAllocateInfo *set =
        INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = bindings.pool,
             .descriptorSetCount = 1, .pSetLayouts = &bindings.set_layout);
    VK(vkAllocateDescriptorSets(device, set, &bindings.set));

    for (uint32_t i = 0; i < BINDINGS; i++) {
        const VkWriteDescriptorSet *write =
            INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = bindings.set, .dstBinding = i,
                 .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &ranges[i]);
        vkUpdateDescriptorSets(device, 1, write, 0, NULL);
    }
    return bindings;
}

static VkShaderModule load_module(VkDevice device, const char *path)
{
    FILE *file = fopen(path, "rb");
    const long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length <= 0)
        fail("cannot open the module");
    const size_t size = (size_t)length;
    uint32_t *code = malloc(size);
    if (!code || fseek(file, 0, SEEK_SET) != 0 || fread(code, 1, size, file) != size)
        fail("cannot read the module");
    fclose(file);

    VkShaderModule module;
    const VkShaderModuleCreateInfo *info =
        INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code);
    VK(vkCreateShaderModule(device, info, NULL, &module));
    free(code);
    const char *twin_path = getenv("TWIN_PATH");
    if (twin_path && !spvopt_attach_twin(vkGetDeviceProcAddr, device, module, twin_path))
        fail("cannot attach the twin");
    return module;
}

static VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, const char *path, const char *entry,
                                  const Constants *constants)
{
    VkShaderModule module = load_module(device, path);
    const VkSpecializationInfo specialization = {constants->count, constants->entries, sizeof constants->values,
                                                 constants->values};
    const VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
             .module = module, .pName = entry, .pSpecializationInfo = &specialization);
    const VkComputePipelineCreateInfo *info =
        INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = layout);
    VkPipeline pipeline;
    VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    vkDestroyShaderModule(device, module, NULL);
    return pipeline;
}

static void dispatch(VkDevice device, VkPipeline pipeline, const Bindings *bindings)
{
    VkCommandPool pool;
    VK(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .flags = 0), NULL, &pool));
    VkCommandBuffer commands;
    const VkCommandBufferAllocateInfo *allocation =
        INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1);
    VK(vkAllocateCommandBuffers(device, allocation, &commands));

    VK(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, bindings->pipeline_layout, 0, 1, &bindings->set,
                            0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    const VkMemoryBarrier *to_host = INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, to_host, 0,
                         NULL, 0, NULL);
    VK(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkSubmitInfo *work = INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
    VK(vkQueueSubmit(queue, 1, work, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(device, pool, NULL);
}

static void apply_setting(const char *setting, Constants *constants, const Storage *storage)
{
    unsigned key;
    unsigned value;
    if (sscanf(setting, "constant:%u=%u", &key, &value) == 2 && constants->count < MAX_CONSTANTS) {
        const uint32_t index = constants->count++;
        constants->entries[index] = (VkSpecializationMapEntry){key, index * 4, 4};
        constants->values[index] = value;
    } else if (sscanf(setting, "address:%u=%u", &key, &value) == 2 && key < MEMORY_WORDS - 1 && value < MEMORY_WORDS) {
        const VkDeviceAddress address = storage->address + (VkDeviceAddress)value * 4;
        memcpy(&storage->words[key], &address, sizeof address);
    } else {
        fail("a setting is malformed or out of range");
    }
}

int main(int argc, char **argv)
{
    int separator = 2;
    while (separator < argc && strcmp(argv[separator], "--") != 0)
        separator++;
    if (separator + 1 >= argc)
        fail("usage: run_compute ENTRY [constant:ID=BITS]... [address:WORD=TARGET]... -- MODULE... <before >after");
    const Gpu gpu = open_gpu();
    const Storage storage = create_storage(&gpu);
    if (fread(storage.words, MEMORY_BYTES, 1, stdin) != 1)
        fail("standard input is too short");
    Constants constants = {0};
    for (int i = 2; i < separator; i++)
        apply_setting(argv[i], &constants, &storage);
    uint32_t before[MEMORY_WORDS];
    memcpy(before, storage.words, MEMORY_BYTES);

    const Bindings bindings = bind_storage(gpu.device, storage.buffer);
    for (int i = separator + 1; i < argc; i++) {
        fprintf(stderr, "running %s\n", argv[i]); /* in case the driver crashes */
        memcpy(storage.words, before, MEMORY_BYTES);
        VkPipeline pipeline = create_pipeline(gpu.device, bindings.pipeline_layout, argv[i], argv[1], &constants);
        dispatch(gpu.device, pipeline, &bindings);
        if (fwrite(storage.words, MEMORY_BYTES, 1, stdout) != 1 || fflush(stdout) != 0)
            fail("cannot write the buffers");
        vkDestroyPipeline(gpu.device, pipeline, NULL);
    }

    vkDestroyDescriptorPool(gpu.device, bindings.pool, NULL);
    vkDestroyPipelineLayout(gpu.device, bindings.pipeline_layout, NULL);
    vkDestroyDescriptorSetLayout(gpu.device, bindings.set_layout, NULL);
    vkDestroyBuffer(gpu.device, storage.buffer, NULL);
    vkFreeMemory(gpu.device, storage.memory, NULL);
    vkDestroyDevice(gpu.device, NULL);
    vkDestroyInstance(gpu.instance, NULL);
    return EXIT_SUCCESS;
}
