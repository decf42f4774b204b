# What the commands share.
add_layer(link link spvopt_protocol)
add_layer(flags flags spvopt_link)
add_layer(output output spvopt_protocol)
add_layer(warm warm spvopt_io)
add_layer(compile compile spvopt_flags spvopt_output spvopt_warm)
add_layer(manifest manifest spvopt_compile)
add_layer(reload reload spvopt_manifest)

# The commands.
add_layer(symbols symbols spvopt_flags spvopt_output)
add_layer(optimize optimize spvopt_compile spvopt_symbols)
add_layer(report report spvopt_optimize)
add_layer(reflect reflect spvopt_flags spvopt_output)
add_layer(build build spvopt_manifest spvopt_symbols spvopt_redis)
add_layer(watch watch spvopt_reload spvopt_symbols)
add_layer(lsp lsp spvopt_reload)
add_layer(bazel bazel spvopt_output)

embed_files(spvopt_report report/page.css report/page.js report/elements.js report/model.js report/overview.js
    report/source.js report/variables.js)

list_sources(sources cli)
add_executable(spvopt ${sources})
target_link_libraries(spvopt PRIVATE spvopt_build spvopt_report spvopt_reflect spvopt_watch spvopt_lsp spvopt_bazel)
