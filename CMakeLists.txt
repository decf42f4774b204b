cmake_minimum_required(VERSION 3.20)
project(spvopt VERSION 0.1.0 LANGUAGES C)

option(SPVOPT_BUILD_TESTS "Build the tests" ON)
option(SPVOPT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
# The same objects go into the programs and into libspvopt. With hidden names, that costs the programs nothing.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Folded floats must have the same bits on every host, so the compiler may not fuse a multiply with an add.
add_compile_options(-Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes -ffp-contract=off)
if(SPVOPT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories("${PROJECT_SOURCE_DIR}")

add_subdirectory(opt)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(clients/link)
add_subdirectory(clients/lib)
add_subdirectory(clients/cli)
add_subdirectory(clients/bazel)
add_subdirectory(packaging)
if(SPVOPT_BUILD_TESTS)
  add_subdirectory(tests)
endif()
