# `cpack` in the build folder gives one zip with all that `cmake --install` does.

# The programs load OpenSSL only when an address needs it, so no tool sees that they depend on it. It goes beside them,
# with the part of Microsoft's runtime that it needs and Windows lacks.
cmake_path(GET OPENSSL_INCLUDE_DIR PARENT_PATH openssl)
file(GLOB libraries "${openssl}/bin/libcrypto-*.dll" "${openssl}/bin/libssl-*.dll" "${openssl}/bin/vcruntime140.dll")
if(NOT libraries)
  message(WARNING "OpenSSL's DLLs are not in ${openssl}/bin. For TLS, they must be on the PATH or beside the programs.")
endif()
foreach(library IN LISTS libraries)
  configure_file("${library}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" COPYONLY)
endforeach()
install(FILES ${libraries} TYPE BIN)

set(SPVOPT_LICENSES "" CACHE PATH "A folder with the licences of what else is in the zip")
if(SPVOPT_LICENSES)
  install(DIRECTORY "${SPVOPT_LICENSES}/" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses")
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
