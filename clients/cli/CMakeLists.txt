add_executable(spvopt
  arguments.c
  conflicts.c
  describe.c
  files.c
  help.c
  jobs_file.c
  local.c
  main.c
  plan.c
  progress.c
  remote.c
  run.c
)
target_link_libraries(spvopt PRIVATE spvopt_protocol)
