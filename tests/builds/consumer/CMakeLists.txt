# An engine that uses an installed spvopt.
cmake_minimum_required(VERSION 3.21)
project(consumer C)
find_package(spvopt 0.1 REQUIRED)

foreach(library spvopt static local local_static)
  add_executable(with_${library} main.c)
  target_link_libraries(with_${library} PRIVATE spvopt::${library})
endforeach()
target_compile_definitions(with_spvopt PRIVATE USES_CLIENT)
target_compile_definitions(with_static PRIVATE USES_CLIENT)

spvopt_add_shaders(with_spvopt SOURCES shaders/sky.frag INCLUDE_DIRECTORIES shaders/include DEFINITIONS GAIN=2.0)
