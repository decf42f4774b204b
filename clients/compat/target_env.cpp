#include "clients/compat/target_env.hpp"

namespace spvopt::compat
{
namespace
{

const struct {
    int env;
    const char *name;
} names[] = {
    {SPV_ENV_UNIVERSAL_1_0, "spv1.0"}, {SPV_ENV_UNIVERSAL_1_1, "spv1.1"},
    {SPV_ENV_UNIVERSAL_1_2, "spv1.2"}, {SPV_ENV_UNIVERSAL_1_3, "spv1.3"},
    {SPV_ENV_UNIVERSAL_1_4, "spv1.4"}, {SPV_ENV_UNIVERSAL_1_5, "spv1.5"},
    {SPV_ENV_UNIVERSAL_1_6, "spv1.6"}, {SPV_ENV_VULKAN_1_0, "vulkan1.0"},
    {SPV_ENV_VULKAN_1_1, "vulkan1.1"}, {SPV_ENV_VULKAN_1_2, "vulkan1.2"},
    {SPV_ENV_VULKAN_1_3, "vulkan1.3"}, {SPV_ENV_VULKAN_1_1_SPIRV_1_4, "vulkan1.1spv1.4"},
    {SPV_ENV_OPENCL_1_2, "opencl1.2"}, {SPV_ENV_OPENCL_EMBEDDED_1_2, "opencl1.2embedded"},
    {SPV_ENV_OPENCL_2_0, "opencl2.0"}, {SPV_ENV_OPENCL_EMBEDDED_2_0, "opencl2.0embedded"},
    {SPV_ENV_OPENCL_2_1, "opencl2.1"}, {SPV_ENV_OPENCL_EMBEDDED_2_1, "opencl2.1embedded"},
    {SPV_ENV_OPENCL_2_2, "opencl2.2"}, {SPV_ENV_OPENCL_EMBEDDED_2_2, "opencl2.2embedded"},
    {SPV_ENV_OPENGL_4_0, "opengl4.0"}, {SPV_ENV_OPENGL_4_1, "opengl4.1"},
    {SPV_ENV_OPENGL_4_2, "opengl4.2"}, {SPV_ENV_OPENGL_4_3, "opengl4.3"},
    {SPV_ENV_OPENGL_4_5, "opengl4.5"}, {SPV_ENV_VULKAN_1_3 + 1, "vulkan1.4"}, /* older headers have no name for it */
};

} // namespace

const char *target_env_name(spv_target_env env)
{
    for (const auto &row : names) {
        if (row.env == env)
            return row.name;
    }
    return nullptr;
}

} // namespace spvopt::compat
