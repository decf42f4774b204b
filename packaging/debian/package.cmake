# `cpack` in the build folder gives one .deb with all that `cmake --install` does.
set(SPVOPT_PACKAGE_CONTACT "The spvopt authors <spvopt@localhost>" CACHE STRING "The maintainer that the .deb names")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "${SPVOPT_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "SPIR-V optimizer and daemon that keeps debug info true")
set(CPACK_PACKAGE_DESCRIPTION "The spvopt command, the spvoptd daemon, libspvopt with its header,
and support for CMake, Bazel and Python.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
# Every file is in this component. Naming it gives CPack a manifest of its own, where it would overwrite
# install_manifest.txt, by which people uninstall, with paths under /usr.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME};/")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/follow_policy.cmake")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The clients load OpenSSL only when an address needs it, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libssl3 | libssl3t64")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, glslang-tools")
# For linking libspvopt.a with its client.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcjson-dev, libuv1-dev")
include(CPack)
