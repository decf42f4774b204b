# CPack runs this on the staged tree, for what Debian wants otherwise than a plain installation.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")

file(GLOB pages "${share}/man/man1/*.1")
if(pages)
  execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
  # Debian's zsh looks for packages' completion only here.
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
endif()
file(COPY "${CMAKE_CURRENT_LIST_DIR}/copyright" DESTINATION "${share}/doc/spvopt"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
