# What the commands share.
add_layer(link link spvopt_protocol)
add_layer(flags flags spvopt_link)
add_layer(output output spvopt_protocol)
add_layer(compile compile spvopt_flags spvopt_output)

# The commands.
add_layer(symbols symbols spvopt_flags spvopt_output)
add_layer(optimize optimize spvopt_symbols)
add_layer(report report spvopt_optimize)
add_layer(watch watch spvopt_compile spvopt_symbols)
add_layer(lsp lsp spvopt_compile)
add_layer(bazel bazel spvopt_output)

foreach(name page.css page.js)
  set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc")
  add_custom_command(
    OUTPUT "${embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/report/${name}" "-DOUTPUT=${embedded}" -P
            "${CMAKE_CURRENT_SOURCE_DIR}/report/embed.cmake"
    DEPENDS report/${name} report/embed.cmake
    COMMENT "Embedding ${name}"
    VERBATIM)
  target_sources(spvopt_report PRIVATE "${embedded}")
endforeach()
target_include_directories(spvopt_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

list_sources(sources cli)
add_executable(spvopt ${sources})
target_link_libraries(spvopt PRIVATE spvopt_report spvopt_watch spvopt_lsp spvopt_bazel)
