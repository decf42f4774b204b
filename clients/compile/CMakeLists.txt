# What `spvopt watch` and `spvopt lsp` share.
target_sources(spvopt PRIVATE
  builder.c
  compilation.c
  compiler.c
  folder_watch.c
  messages.c
  paths.c
  publisher.c
  settings.c
  sources.c
  stop_signals.c
  tokens.c
)
