# The parts that need no running daemon, so that unit tests and fuzzers can link them.
add_library(spvopt_server_parts STATIC
  cache.c
  cache_entry.c
  chain.c
  cpu_quota.c
  digest.c
  name_filter.c
  name_pattern.c
  order.c
  product.c
  queue.c
  redis_url.c
  sandbox.c
  variants.c
)
target_link_libraries(spvopt_server_parts PUBLIC spvopt_protocol)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(spvopt_server_parts PRIVATE sandbox_filter_linux.c)
  target_link_libraries(spvopt_server_parts PUBLIC seccomp::seccomp)
endif()

add_executable(spvoptd
  board.c
  budget.c
  call.c
  config.c
  config_file.c
  connection.c
  describe.c
  jobs.c
  listener.c
  log.c
  main.c
  methods.c
  openrpc.c
  pool.c
  publishing.c
  redis.c
  redis_link.c
  redis_thread.c
  reply.c
  server.c
  session.c
  settings.c
  subscriber.c
  transport.c
  worker.c
  worker_process.c
)
target_link_libraries(spvoptd PRIVATE spvopt_server_parts hiredis::hiredis)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openrpc.json)
file(READ openrpc.json openrpc_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," openrpc_bytes "${openrpc_bytes}")
file(CONFIGURE OUTPUT openrpc.inc CONTENT "${openrpc_bytes}\n")
target_include_directories(spvoptd PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# The daemon's outside: TLS, HTTP and who is let in.
target_sources(spvoptd PRIVATE
  gate.c
  histogram.c
  http.c
  http_reader.c
  metrics.c
  os_service_posix.c
  peer.c
  secrets.c
  stream.c
  tls.c
  tokens.c
  traffic.c
)
target_link_libraries(spvoptd PRIVATE OpenSSL::SSL http_parser::http_parser)
