# spvopt_core: spirv/, debuginfo/ and opt/, which know nothing of files, JSON or the terminal.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include("${PROJECT_SOURCE_DIR}/spirv/find_headers.cmake")
find_path(OPENSSL_INCLUDE_DIR openssl/sha.h REQUIRED)
# Only SHA-256 is taken from it, and loading the whole shared library would double a small job's time.
find_library(CRYPTO_LIBRARY NAMES libcrypto.a crypto REQUIRED)

set(root "${PROJECT_SOURCE_DIR}")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${root}/spirv/*.[ch]" "${root}/debuginfo/*.[ch]" "${root}/opt/*.[ch]")

file(GLOB passes CONFIGURE_DEPENDS RELATIVE "${root}/opt/passes" "${root}/opt/passes/*.c")
list(TRANSFORM passes REPLACE "(.*)\\.c$" "PASS(\\1)\n")
list(JOIN passes "" pass_list)
file(CONFIGURE OUTPUT pass_list.inc CONTENT "${pass_list}")

set(tables "${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.inc")
add_custom_command(
  OUTPUT "${tables}"
  COMMAND Python3::Interpreter -B "${root}/spirv/generate_grammar.py" "${SPIRV_GRAMMAR_FOLDER}" "${tables}"
  DEPENDS "${root}/spirv/generate_grammar.py" "${root}/spirv/opcode_traits.txt" "${root}/spirv/grammar_supplement.py"
          "${root}/spirv/grammar_supplement.txt" "${SPIRV_GRAMMAR_FOLDER}/spirv.core.grammar.json"
  COMMENT "Generating the grammar tables"
  VERBATIM)

# The id keys the cached answers and picks the daemon that a client shares. So besides the optimizer, it covers the code
# that reads requests and prints answers, and the compiler's flags.
file(GLOB_RECURSE daemon_sources CONFIGURE_DEPENDS "${root}/protocol/*.[ch]" "${root}/server/*.[ch]")
set(identified ${sources} "${tables}" ${daemon_sources} "${root}/server/openrpc.json")
foreach(folder IN ITEMS . opt protocol server)
  list(APPEND identified "${root}/${folder}/CMakeLists.txt")
endforeach()
set(build_id "${CMAKE_CURRENT_BINARY_DIR}/build_id.h")
add_custom_command(
  OUTPUT "${build_id}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${build_id}" "-DVERSION=${PROJECT_VERSION}" "-DFILES=${identified}" -P
          "${CMAKE_CURRENT_SOURCE_DIR}/build_id.cmake"
  DEPENDS ${identified} build_id.cmake
  COMMENT "Computing the build id"
  VERBATIM)

add_library(spvopt_core STATIC ${sources} "${tables}" "${build_id}")
target_include_directories(spvopt_core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(spvopt_core SYSTEM PUBLIC "${SPIRV_HEADERS_COPY}" PRIVATE "${OPENSSL_INCLUDE_DIR}")
target_link_libraries(spvopt_core PRIVATE "${CRYPTO_LIBRARY}" m)
