add_executable(spvoptd
  call.c
  config.c
  config_file.c
  connection.c
  listener.c
  log.c
  main.c
  methods.c
  pool.c
  queue.c
  server.c
  settings.c
  transport.c
  worker.c
  worker_process.c
)
target_link_libraries(spvoptd PRIVATE spvopt_protocol)
