find_package(Threads REQUIRED)

# Loading a shared libuv is a noticeable part of a run that takes a millisecond, so its archive is preferred.
option(SPVOPT_STATIC_LIBUV "Link libuv's static library where there is one" ON)
if(SPVOPT_STATIC_LIBUV)
  set(libuv_names uv_a libuv.a uv)
else()
  set(libuv_names uv)
endif()
find_path(SPVOPT_LIBUV_INCLUDE_DIR uv.h REQUIRED)
find_library(SPVOPT_LIBUV_LIBRARY NAMES ${libuv_names} NAMES_PER_DIR REQUIRED)
find_path(SPVOPT_CJSON_INCLUDE_DIR cJSON.h PATH_SUFFIXES cjson REQUIRED)
find_library(SPVOPT_CJSON_LIBRARY cjson REQUIRED)

add_library(spvopt_protocol STATIC
  address.c
  base64.c
  base64_wide.c
  buffer.c
  command_line.c
  diagnostics.c
  file_io.c
  framing.c
  json.c
  json_scan.c
  memory.c
  optimize_answer.c
  optimize_params.c
  option_lists.c
  os_posix.c
  problem.c
  rpc.c
  standard_streams.c
  stream_write.c
  symbolize.c
  text.c
  text_lines.c
)
# uv.h uses POSIX types, which strict C11 hides.
target_compile_definitions(spvopt_protocol PUBLIC _XOPEN_SOURCE=700)
target_include_directories(spvopt_protocol SYSTEM PUBLIC "${SPVOPT_LIBUV_INCLUDE_DIR}" "${SPVOPT_CJSON_INCLUDE_DIR}")
target_link_libraries(spvopt_protocol
  PUBLIC spvopt_core "${SPVOPT_LIBUV_LIBRARY}" "${SPVOPT_CJSON_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})
