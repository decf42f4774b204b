# Finds all that the build takes from outside, as imported targets, and decides whether the programs are built.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

# Defines NAME::NAME, or adds `package` to the list `missing`. The other arguments are the library's names, best first.
function(find_dependency_library name package header)
  string(TOUPPER "SPVOPT_${name}" prefix)
  find_path(${prefix}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  find_library(${prefix}_LIBRARY NAMES ${ARGN} NAMES_PER_DIR)
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    set(missing ${missing} ${package} PARENT_SCOPE)
    return()
  endif()
  add_library(${name}::${name} UNKNOWN IMPORTED)
  set_target_properties(${name}::${name} PROPERTIES IMPORTED_LOCATION "${${prefix}_LIBRARY}"
                                                    INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
endfunction()

# Defines llhttp::llhttp from the system's library. Debian 12 has only the C source, which is then compiled here.
macro(find_llhttp)
  find_library(SPVOPT_LLHTTP_LIBRARY NAMES libllhttp.a llhttp NAMES_PER_DIR)
  find_path(SPVOPT_LLHTTP_SOURCE_DIR llhttp.c PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
            PATH_SUFFIXES share/llhttp)
  if(SPVOPT_LLHTTP_LIBRARY OR NOT SPVOPT_LLHTTP_SOURCE_DIR)
    find_dependency_library(llhttp node-llhttp llhttp.h libllhttp.a llhttp)
  else()
    file(GLOB llhttp_sources "${SPVOPT_LLHTTP_SOURCE_DIR}/*.c")
    add_library(spvopt_llhttp STATIC ${llhttp_sources})
    add_library(llhttp::llhttp ALIAS spvopt_llhttp)
    target_include_directories(spvopt_llhttp SYSTEM PUBLIC "${SPVOPT_LLHTTP_SOURCE_DIR}/../include/llhttp")
    # Version 8 lets through, unless it is strict, what later ones always refuse.
    target_compile_definitions(spvopt_llhttp PUBLIC LLHTTP_STRICT_MODE=1)
    # llhttp marks impossible states with abort(). As traps they still end the process, and an import of abort in
    # libspvopt goes on meaning that our own code could call it.
    target_compile_options(spvopt_llhttp PRIVATE -w
                           "$<$<PLATFORM_ID:Linux>:-ffunction-sections;-Dabort=__builtin_trap>")
  endif()
endmacro()

# Only SHA-256 is taken from it, and loading the whole shared library would double a small job's time.
set(missing "")
if(WIN32)
  set(SPVOPT_CRYPTO_LIBRARY bcrypt)
  add_library(crypto::crypto INTERFACE IMPORTED)
  target_link_libraries(crypto::crypto INTERFACE ${SPVOPT_CRYPTO_LIBRARY})
else()
  find_dependency_library(crypto libssl-dev openssl/sha.h libcrypto.a crypto)
endif()
if(missing)
  message(FATAL_ERROR "OpenSSL's libcrypto is missing. Debian has it in ${missing}.")
endif()

# libspvopt-compat takes only these headers from SPIRV-Tools. It is the only C++, so nothing else needs that compiler.
find_path(SPVOPT_SPIRV_TOOLS_INCLUDE spirv-tools/optimizer.hpp DOC "The folder that holds spirv-tools/, or OFF")
set(builds_compat OFF)
if(SPVOPT_SPIRV_TOOLS_INCLUDE AND SPVOPT_SEAL_LIBRARY)
  if(NOT EXISTS "${SPVOPT_SPIRV_TOOLS_INCLUDE}/spirv-tools/optimizer.hpp")
    message(FATAL_ERROR "SPVOPT_SPIRV_TOOLS_INCLUDE is ${SPVOPT_SPIRV_TOOLS_INCLUDE}, which has no spirv-tools/optimizer.hpp.")
  endif()
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    set(builds_compat ON)
  else()
    message(WARNING "libspvopt-compat is not built, since there is no C++ compiler.")
  endif()
endif()

set(builds_programs OFF)
if(NOT SPVOPT_BUILD_PROGRAMS)
  return()
endif()

# Loading a shared library is a noticeable part of a run that takes a millisecond, so the programs prefer archives.
option(SPVOPT_STATIC_LIBUV "Link libuv's static library where there is one" ON)
if(SPVOPT_STATIC_LIBUV)
  set(libuv_archives uv_a libuv.a)
endif()
set(SPVOPT_DEPENDENCY_SOURCES "" CACHE PATH "For MinGW: a folder with the sources of libuv, cjson and hiredis")
if(SPVOPT_DEPENDENCY_SOURCES)
  include(packaging/windows/from_source.cmake)
else()
  find_dependency_library(libuv libuv1-dev uv.h ${libuv_archives} uv libuv)
  find_dependency_library(cjson libcjson-dev cJSON.h cjson)
  find_dependency_library(hiredis libhiredis-dev hiredis/hiredis.h hiredis)
endif()
find_llhttp()
set(system_libraries ${CMAKE_DL_LIBS})
if(WIN32)
  set(system_libraries advapi32 dbghelp iphlpapi ole32 psapi shell32 user32 userenv ws2_32) # most are libuv's
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_dependency_library(seccomp libseccomp-dev seccomp.h seccomp)
endif()

list(JOIN missing " " missing)
if(NOT missing)
  find_path(OPENSSL_INCLUDE_DIR openssl/core.h REQUIRED) # which is new in version 3
  set(builds_programs ON)
elseif(SPVOPT_BUILD_PROGRAMS STREQUAL "AUTO")
  message(WARNING "Only libspvopt-local is built. For the programs, install what Debian calls: ${missing}")
else()
  message(FATAL_ERROR "The programs need what Debian calls: ${missing}")
endif()
