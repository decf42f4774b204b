/* Compiles pipelines on the first Vulkan device, and prints what each cost. Opening the device takes longer than most
 * compilations, so one process serves many. A request is three lines of standard input:
 *
 *   compute|fragment [SET:BINDING:TYPE:COUNT]...
 *   ENTRY
 *   MODULE
 *
 * The answer is a line of JSON: the driver's CPU milliseconds, and its own statistics. A fragment shader is linked with
 * the vertex shader that is named on the command line. If the driver refuses a module, the process ends.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vulkan.h>

enum {
    MOST_SETS = 16,
    MOST_BINDINGS = 256,
    MOST_EXECUTABLES = 4,
    MOST_STATISTICS = 64,
    COLOR_TARGETS = 8,
    PUSH_CONSTANT_BYTES = 256,
    LINE_BYTES = 1 << 16,
};

typedef struct Layout {
    uint32_t set_count;
    VkDescriptorSetLayout sets[MOST_SETS];
    VkPipelineLayout pipeline;
} Layout;

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "compile_pipelines: %s\n", what);
    exit(EXIT_FAILURE);
}

static void expect_success(VkResult result, const char *call)
{
    if (result < VK_SUCCESS)
        fail(call);
}

#define VK(call) expect_success(call, #call)
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})
#define EXTENSION(device, name) ((PFN_##name)vkGetDeviceProcAddr(device, #name))

static VkDevice open_device(void)
{
    VkInstance instance;
    const VkApplicationInfo *application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VK(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL,
                        &instance));
    VkPhysicalDevice physical;
    uint32_t count = 1;
    VK(vkEnumeratePhysicalDevices(instance, &count, &physical));
    if (!count)
        fail("there is no device");
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    const void *statistics =
        INFO(VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
             PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, .pipelineExecutableInfo = 1);
    const VkDeviceQueueCreateInfo *queue =
        INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
    VkDevice device;
    VK(vkCreateDevice(physical,
                      INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = statistics, .queueCreateInfoCount = 1,
                           .pQueueCreateInfos = queue, .enabledExtensionCount = 1,
                           .ppEnabledExtensionNames = &extension),
                      NULL, &device));
    return device;
}

static VkPipelineShaderStageCreateInfo load_stage(VkDevice device, const char *path, VkShaderStageFlagBits stage,
                                                  const char *entry)
{
    FILE *file = fopen(path, "rb");
    long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : 0;
    uint32_t *words = size > 0 ? malloc((size_t)size) : NULL;
    if (!words || fseek(file, 0, SEEK_SET) || fread(words, (size_t)size, 1, file) != 1)
        fail("cannot read the module");
    fclose(file);
    VkShaderModule module;
    VK(vkCreateShaderModule(
        device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = (size_t)size, .pCode = words),
        NULL, &module));
    free(words);
    return *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .module = module,
                 .pName = entry);
}

/* Reads the number after the separator at `*text`. */
static uint32_t next_number(char **text)
{
    if (!**text)
        fail("a descriptor is cut short");
    return (uint32_t)strtoul(*text + 1, text, 10);
}

static Layout make_layout(VkDevice device, char *descriptors)
{
    static VkDescriptorSetLayoutBinding bindings[MOST_SETS][MOST_BINDINGS];
    uint32_t counts[MOST_SETS] = {0};
    Layout layout = {0};
    while (descriptors && *descriptors) {
        uint32_t set = next_number(&descriptors);
        if (set >= MOST_SETS || counts[set] == MOST_BINDINGS)
            fail("there are too many descriptors");
        VkDescriptorSetLayoutBinding *binding = &bindings[set][counts[set]++];
        binding->binding = next_number(&descriptors);
        binding->descriptorType = (VkDescriptorType)next_number(&descriptors);
        binding->descriptorCount = next_number(&descriptors);
        binding->stageFlags = VK_SHADER_STAGE_ALL;
        if (set >= layout.set_count)
            layout.set_count = set + 1;
    }
    for (uint32_t set = 0; set < layout.set_count; set++)
        VK(vkCreateDescriptorSetLayout(device,
                                       INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = counts[set], .pBindings = bindings[set]),
                                       NULL, &layout.sets[set]));
    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, PUSH_CONSTANT_BYTES};
    VK(vkCreatePipelineLayout(device,
                              INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                   .setLayoutCount = layout.set_count, .pSetLayouts = layout.sets,
                                   .pushConstantRangeCount = 1, .pPushConstantRanges = &range),
                              NULL, &layout.pipeline));
    return layout;
}

static void destroy_layout(VkDevice device, const Layout *layout)
{
    vkDestroyPipelineLayout(device, layout->pipeline, NULL);
    for (uint32_t set = 0; set < layout->set_count; set++)
        vkDestroyDescriptorSetLayout(device, layout->sets[set], NULL);
}

static VkPipeline compile_compute(VkDevice device, VkPipelineShaderStageCreateInfo stage, VkPipelineLayout layout)
{
    VkPipeline pipeline;
    VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                     .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR, .stage = stage,
                                     .layout = layout),
                                NULL, &pipeline));
    return pipeline;
}

/* Every output has a target of full precision, so that the driver can drop none. */
static VkPipeline compile_graphics(VkDevice device, VkPipelineShaderStageCreateInfo vertex,
                                   VkPipelineShaderStageCreateInfo fragment, VkPipelineLayout layout)
{
    const VkPipelineShaderStageCreateInfo stages[] = {vertex, fragment};
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkFormat formats[COLOR_TARGETS];
    VkPipelineColorBlendAttachmentState blends[COLOR_TARGETS];
    for (int i = 0; i < COLOR_TARGETS; i++) {
        formats[i] = VK_FORMAT_R32G32B32A32_SFLOAT;
        blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask =
                                                              VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                              VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    }
    const VkGraphicsPipelineCreateInfo *info = INFO(
        VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO,
                      .colorAttachmentCount = COLOR_TARGETS, .pColorAttachmentFormats = formats),
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR, .stageCount = 2, .pStages = stages, .layout = layout,
        .pVertexInputState =
            INFO(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .flags = 0),
        .pInputAssemblyState = INFO(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
        .pViewportState = INFO(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                               .viewportCount = 1, .scissorCount = 1),
        .pRasterizationState =
            INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState = INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                  .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
        .pColorBlendState = INFO(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                 .attachmentCount = COLOR_TARGETS, .pAttachments = blends),
        .pDynamicState = INFO(VkPipelineDynamicStateCreateInfo, PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                              .dynamicStateCount = 2, .pDynamicStates = dynamic));
    VkPipeline pipeline;
    VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    return pipeline;
}

static void print_statistics(VkDevice device, VkPipeline pipeline, uint32_t executable)
{
    VkPipelineExecutableStatisticKHR rows[MOST_STATISTICS];
    uint32_t count = MOST_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        rows[i] = (VkPipelineExecutableStatisticKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    VK(EXTENSION(device,
                 vkGetPipelineExecutableStatisticsKHR)(device,
                                                       INFO(VkPipelineExecutableInfoKHR, PIPELINE_EXECUTABLE_INFO_KHR,
                                                            .pipeline = pipeline, .executableIndex = executable),
                                                       &count, rows));
    for (uint32_t i = 0; i < count; i++)
        printf(", \"%s\": %llu", rows[i].name, (unsigned long long)rows[i].value.u64);
}

static uint32_t find_executable(VkDevice device, VkPipeline pipeline, VkShaderStageFlagBits stage)
{
    VkPipelineExecutablePropertiesKHR executables[MOST_EXECUTABLES];
    uint32_t count = MOST_EXECUTABLES;
    for (uint32_t i = 0; i < count; i++)
        executables[i] =
            (VkPipelineExecutablePropertiesKHR){.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    VK(EXTENSION(device, vkGetPipelineExecutablePropertiesKHR)(
        device, INFO(VkPipelineInfoKHR, PIPELINE_INFO_KHR, .pipeline = pipeline), &count, executables));
    for (uint32_t i = 0; i < count; i++) {
        if (executables[i].stages & stage)
            return i;
    }
    fail("the pipeline lacks the stage");
}

static bool read_line(char *line)
{
    if (!fgets(line, LINE_BYTES, stdin))
        return false;
    line[strcspn(line, "\n")] = '\0';
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("usage: compile_pipelines VERTEX_MODULE <requests");
    VkDevice device = open_device();
    VkPipelineShaderStageCreateInfo vertex = load_stage(device, argv[1], VK_SHADER_STAGE_VERTEX_BIT, "main");
    static char request[LINE_BYTES];
    static char entry[LINE_BYTES];
    static char path[LINE_BYTES];
    while (read_line(request) && read_line(entry) && read_line(path)) {
        bool is_compute = !strncmp(request, "compute", strlen("compute"));
        Layout layout = make_layout(device, strchr(request, ' '));
        VkPipelineShaderStageCreateInfo stage =
            load_stage(device, path, is_compute ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_FRAGMENT_BIT, entry);
        clock_t start = clock();
        VkPipeline pipeline = is_compute ? compile_compute(device, stage, layout.pipeline)
                                         : compile_graphics(device, vertex, stage, layout.pipeline);
        printf("{\"Milliseconds\": %.3f", 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC);
        print_statistics(device, pipeline, find_executable(device, pipeline, stage.stage));
        puts("}");
        fflush(stdout);
        vkDestroyPipeline(device, pipeline, NULL);
        vkDestroyShaderModule(device, stage.module, NULL);
        destroy_layout(device, &layout);
    }
    return 0;
}
