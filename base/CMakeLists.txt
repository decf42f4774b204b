# spvopt_base needs no libuv, so the optimizer may use it. spvopt_io is the rest.
list_sources(io_sources io os)
list_sources(sources .)
list(FILTER io_sources EXCLUDE REGEX "/os/(pages|host_state)_[a-z]+\\.c$")
list(TRANSFORM sources REPLACE "/\\./" "/")
list(REMOVE_ITEM sources ${io_sources})
set(sandbox_sources ${io_sources})
list(FILTER sandbox_sources INCLUDE REGEX "/os/sandbox_[a-z]+\\.c$")
list(REMOVE_ITEM io_sources ${sandbox_sources})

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
