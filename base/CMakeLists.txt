# The sources of os/ for this system.
if(WIN32)
  list_sources(os_sources os/windows)
else()
  list_sources(os_sources os/posix)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list_sources(linux_sources os/linux)
  list(TRANSFORM linux_sources REPLACE "/linux/([^/]+)$" "/posix/\\1" OUTPUT_VARIABLE replaced)
  list(REMOVE_ITEM os_sources ${replaced})
  list(APPEND os_sources ${linux_sources})
endif()

# spvopt_base needs no libuv, so the optimizer may use it. spvopt_io is the rest.
file(GLOB sources CONFIGURE_DEPENDS *.c flags/*.c)
list_sources(io_sources io)
foreach(source IN LISTS os_sources)
  cmake_path(GET source STEM name)
  if(name MATCHES "^(crypto|host_state|pages)$")
    list(APPEND sources "${source}")
  elseif(name STREQUAL "sandbox")
    set(sandbox_sources "${source}")
  else()
    list(APPEND io_sources "${source}")
  endif()
endforeach()

add_library(spvopt_base STATIC ${sources})
target_link_libraries(spvopt_base PRIVATE crypto::crypto m)
# Strict C11 hides POSIX, which uv.h needs too.
target_compile_definitions(spvopt_base PUBLIC _XOPEN_SOURCE=700)

if(builds_programs)
  add_library(spvopt_io STATIC ${io_sources})
  target_link_libraries(spvopt_io PUBLIC spvopt_base libuv::libuv Threads::Threads ${CMAKE_DL_LIBS})

  # Apart, so that only the daemon needs libseccomp.
  add_library(spvopt_sandbox STATIC ${sandbox_sources})
  target_link_libraries(spvopt_sandbox PUBLIC spvopt_base $<TARGET_NAME_IF_EXISTS:seccomp::seccomp>)
endif()
