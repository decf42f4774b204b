file(GLOB_RECURSE passes CONFIGURE_DEPENDS passes/*.c)
list(TRANSFORM passes REPLACE ".*/(.*)\\.c$" "PASS(\\1)\n")
list(SORT passes)
list(JOIN passes "" pass_list)
file(CONFIGURE OUTPUT pass_list.inc CONTENT "${pass_list}")

# The id keys the cached answers and picks the daemon that a client shares. So besides the optimizer, it covers the code
# that reads requests and prints answers, and the compiler's flags.
set(identified "${PROJECT_SOURCE_DIR}/CMakeLists.txt" "${PROJECT_SOURCE_DIR}/packaging/compiler.cmake"
               "${PROJECT_BINARY_DIR}/spirv/grammar_tables.inc")
foreach(layer IN ITEMS base spirv debuginfo opt protocol server)
  set(folder "${PROJECT_SOURCE_DIR}/${layer}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.[ch]" "${folder}/*.json" "${folder}/CMakeLists.txt")
  list(APPEND identified ${files})
endforeach()
set(build_id "${CMAKE_CURRENT_BINARY_DIR}/build_id.h")
# The list is too long for a command line on Windows.
file(CONFIGURE OUTPUT identified.txt CONTENT "${identified}")
add_custom_command(
  OUTPUT "${build_id}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${build_id}" "-DVERSION=${PROJECT_VERSION}"
          "-DLIST=${CMAKE_CURRENT_BINARY_DIR}/identified.txt" -P "${CMAKE_CURRENT_SOURCE_DIR}/build_id.cmake"
  DEPENDS ${identified} "${CMAKE_CURRENT_BINARY_DIR}/identified.txt" build_id.cmake
  COMMENT "Computing the build id"
  VERBATIM)

add_layer(opt "${CMAKE_CURRENT_SOURCE_DIR}" spvopt_debuginfo ${math_library})
target_sources(spvopt_opt PRIVATE "${build_id}")
target_include_directories(spvopt_opt PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
