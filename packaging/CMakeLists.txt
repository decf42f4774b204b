# What `cmake --install` and CPack deliver. Nothing installed names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(root "${PROJECT_SOURCE_DIR}")
set(here "${CMAKE_CURRENT_BINARY_DIR}")
set(data_folder "${CMAKE_INSTALL_DATADIR}/spvopt")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/spvopt")

set(targets spvopt_local)
set(export_names local)
if(builds_programs)
  # The archive has the client in an object of its own, so a program that works in process needs less beside it.
  add_library(spvopt_local_static INTERFACE)
  target_link_libraries(spvopt_local_static INTERFACE "$<INSTALL_INTERFACE:$<TARGET_FILE:spvopt::static>>"
                                                      ${local_libraries})
  list(APPEND targets spvopt spvoptd spvopt_shared spvopt_static spvopt_local_static)
  list(APPEND export_names command daemon spvopt static local_static)
endif()
if(builds_compat)
  list(APPEND targets spvopt_compat spvopt_compat_static)
  list(APPEND export_names compat compat_static)
endif()
foreach(target name IN ZIP_LISTS targets export_names)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endforeach()
install(FILES "${root}/clients/lib/spvopt.h" "${root}/clients/lib/spvopt_vulkan.h" TYPE INCLUDE)
install(TARGETS ${targets} EXPORT spvopt INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT spvopt NAMESPACE spvopt:: FILE spvoptTargets.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(spvoptConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES spvoptConfig.cmake "${here}/spvoptConfigVersion.cmake" "${root}/clients/cmake/SpvoptShaders.cmake"
              "${root}/clients/cmake/SpvoptEscapeDepfile.cmake"
        DESTINATION "${package_folder}")

# pkg-config. What a static link needs is read from the targets, so that it cannot differ from the CMake package.
function(install_pkg_config name description)
  set(libraries ${ARGN})
  list(FILTER libraries EXCLUDE REGEX "::")
  list(TRANSFORM libraries REPLACE "^.*/lib([^/.]+)\\.[^/]+$" "\\1")
  list(TRANSFORM libraries PREPEND -l)
  list(JOIN libraries " " private_libraries)
  file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(spvopt.pc.in ${name}.pc @ONLY)
  install(FILES "${here}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
install_pkg_config(spvopt-local "The part of libspvopt that works in process" ${local_libraries})
if(NOT builds_programs)
  return()
endif()
get_target_property(libraries spvopt_static LINK_LIBRARIES)
install_pkg_config(spvopt "SPIR-V optimizer that keeps debug info true" ${libraries})

# Man pages and completion come from running the programs, which a cross build cannot do.
function(install_manual program)
  file(GLOB generator CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.py")
  set(outputs ${program}.1 ${program}.bash ${program}.zsh ${program}.fish)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" ${PROJECT_VERSION}
            "${CMAKE_INSTALL_DOCDIR}" "${here}" $<TARGET_FILE:${program}>
    DEPENDS ${program} ${generator}
    COMMENT "Generating the man page and completion of ${program}"
    VERBATIM)
  add_custom_target(${program}_manual ALL DEPENDS ${outputs})
  set(share "${CMAKE_INSTALL_DATADIR}")
  install(FILES "${here}/${program}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${here}/${program}.bash" DESTINATION "${share}/bash-completion/completions" RENAME ${program})
  install(FILES "${here}/${program}.zsh" DESTINATION "${share}/zsh/site-functions" RENAME _${program})
  install(FILES "${here}/${program}.fish" DESTINATION "${share}/fish/vendor_completions.d")
endfunction()
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  install_manual(spvopt)
  install_manual(spvoptd)
endif()

install(FILES "${root}/README.md" "${root}/CHANGELOG.md" "${root}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
# The manual's links and commands lead to the other two, so they keep their places beside it.
install(DIRECTORY "${root}/docs" "${root}/deploy" DESTINATION "${CMAKE_INSTALL_DOCDIR}" PATTERN "*.py" EXCLUDE
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${root}/clients/examples" DESTINATION "${CMAKE_INSTALL_DOCDIR}/clients")
install(FILES "${root}/clients/bazel/BUILD.bazel" "${root}/clients/bazel/defs.bzl" DESTINATION "${data_folder}/bazel")
install(DIRECTORY "${root}/clients/python" DESTINATION "${data_folder}" REGEX "/(__pycache__|\\.[^/]*)$" EXCLUDE)

# CPack would write into the build folder of a project that includes this one.
if(WIN32)
  include(windows/package.cmake)
elseif(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(debian/package.cmake)
endif()
