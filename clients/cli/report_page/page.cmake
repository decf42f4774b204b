# The sources of `spvopt report`, with the page's style and script embedded.
target_sources(spvopt PRIVATE report.c report_page.c)
target_include_directories(spvopt PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
foreach(name page.css page.js)
  set(embedded "${CMAKE_CURRENT_BINARY_DIR}/report_page/${name}.inc")
  add_custom_command(
    OUTPUT "${embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${CMAKE_CURRENT_LIST_DIR}/${name}" "-DOUTPUT=${embedded}" -P
            "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
    DEPENDS "${CMAKE_CURRENT_LIST_DIR}/${name}" "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
    COMMENT "Embedding ${name}"
    VERBATIM)
  target_sources(spvopt PRIVATE "${embedded}")
endforeach()
