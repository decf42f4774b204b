# spvopt_link: the connection to a daemon, which the command and the library share.
find_path(SPVOPT_HTTP_PARSER_INCLUDE_DIR http_parser.h REQUIRED)
# The archive is preferred, like libuv's, for the sake of the command's start.
find_library(SPVOPT_CLIENT_HTTP_PARSER_LIBRARY NAMES libhttp_parser.a http_parser NAMES_PER_DIR REQUIRED)

add_library(spvopt_link STATIC
  auto_daemon_posix.c
  backoff.c
  dial.c
  endpoint.c
  errors.c
  http_carrier.c
  link.c
  stream_carrier.c
  tls.c
  wire.c
)
target_include_directories(spvopt_link SYSTEM PRIVATE "${SPVOPT_HTTP_PARSER_INCLUDE_DIR}" "${OPENSSL_INCLUDE_DIR}")
target_link_libraries(spvopt_link PUBLIC spvopt_protocol PRIVATE "${SPVOPT_CLIENT_HTTP_PARSER_LIBRARY}")
