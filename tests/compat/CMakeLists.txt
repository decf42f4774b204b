find_library(SPVOPT_SPIRV_TOOLS_ARCHIVE libSPIRV-Tools.a REQUIRED)
add_executable(compat_driver driver.cpp)
target_link_libraries(compat_driver PRIVATE spvopt::compat_static "${SPVOPT_SPIRV_TOOLS_ARCHIVE}")
