target_sources(spvopt PRIVATE
  costs.c
  display.c
  documents.c
  findings.c
  functions.c
  lsp.c
  places.c
  session.c
  stdio_channel.c
  views.c
  workspace.c
)
