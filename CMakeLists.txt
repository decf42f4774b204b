cmake_minimum_required(VERSION 3.20)
project(spvopt VERSION 0.1.0 LANGUAGES C)

option(SPVOPT_BUILD_TESTS "Build the tests" ON)
set(SPVOPT_BUILD_PROGRAMS AUTO CACHE STRING
    "Build spvopt, spvoptd and the library's client: ON, OFF, or AUTO for wherever their libraries are installed")
option(SPVOPT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# The same objects go into the programs and into libspvopt. With hidden names, that costs the programs nothing.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Folded floats must have the same bits on every host, so the compiler may not fuse a multiply with an add.
add_compile_options(-Wall -Wextra -Werror -Wshadow -ffp-contract=off
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(SPVOPT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
  # Clang's check also stops at NULL + 0, the end of every empty array. GCC's allows it, as the next C standard does.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
endif()
include_directories("${PROJECT_SOURCE_DIR}")

include(packaging/dependencies.cmake)

# The sources in the folders that are named, and below them.
function(list_sources variable)
  list(TRANSFORM ARGN APPEND "/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The library spvopt_NAME, of all that is in `folder`. The other arguments are what it may use.
function(add_layer name folder)
  list_sources(sources ${folder})
  add_library(spvopt_${name} STATIC ${sources})
  target_link_libraries(spvopt_${name} PUBLIC ${ARGN})
endfunction()

# Lets the sources of `target` include the bytes of each file, as the items of an array, from embedded/NAME.inc.
function(embed_files target)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    foreach(path IN LISTS ARGN)
        cmake_path(GET path FILENAME name)
        file(READ ${path} hex HEX)
        string(REGEX REPLACE "(..)" "0x\\1,\n" items "${hex}")
        file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "${items}")
    endforeach()
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

add_subdirectory(base)
add_subdirectory(spirv)
add_layer(debuginfo debuginfo spvopt_spirv)
add_subdirectory(opt)
add_layer(answer protocol/answer spvopt_opt)
if(builds_programs)
  list_sources(sources protocol)
  list(FILTER sources EXCLUDE REGEX "/protocol/(answer|redis)/[^/]+$")
  add_library(spvopt_protocol STATIC ${sources})
  target_link_libraries(spvopt_protocol PUBLIC spvopt_answer spvopt_io cjson::cjson llhttp::llhttp)
  target_include_directories(spvopt_protocol SYSTEM PRIVATE "${OPENSSL_INCLUDE_DIR}") # tls.c loads libssl itself
  add_layer(redis protocol/redis spvopt_io hiredis::hiredis)
  add_subdirectory(server)
  add_subdirectory(clients)
endif()
add_subdirectory(clients/lib)
add_subdirectory(packaging)
if(builds_programs AND SPVOPT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(clients/examples)
  add_subdirectory(tests)
endif()
