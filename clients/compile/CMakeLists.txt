# What `spvopt watch` and `spvopt lsp` share.
target_sources(spvopt PRIVATE
  builder.c
  compilation.c
  compiler.c
  file_stamp.c
  folder_events_linux.c
  folder_watch.c
  messages.c
  paths.c
  publisher.c
  settings.c
  sources.c
  stop_signals.c
  tokens.c
)
