# Builds as part of spvopt, or alone against an installed one: cmake -S clients/examples -B build-example
cmake_minimum_required(VERSION 3.20)
project(spvopt_examples LANGUAGES C)

if(TARGET spvopt_static)
  set(library spvopt_static)
else()
  find_package(spvopt REQUIRED)
  set(library spvopt::spvopt)
endif()
find_package(Vulkan REQUIRED)

add_executable(hot_reload hot_reload.c renderer.c)
target_link_libraries(hot_reload PRIVATE ${library} Vulkan::Vulkan)
