include(grammar/find_headers.cmake)

set(grammar "${CMAKE_CURRENT_SOURCE_DIR}/grammar")
set(tables "${CMAKE_CURRENT_BINARY_DIR}/grammar_tables.inc")
add_custom_command(
  OUTPUT "${tables}"
  COMMAND Python3::Interpreter -B "${grammar}/generate_grammar.py" "${SPIRV_GRAMMAR_FOLDER}" "${tables}"
  DEPENDS grammar/generate_grammar.py grammar/opcode_traits.txt grammar/grammar_supplement.py
          grammar/grammar_supplement.txt "${SPIRV_GRAMMAR_FOLDER}/spirv.core.grammar.json"
  COMMENT "Generating the grammar tables"
  VERBATIM)

add_layer(spirv "${CMAKE_CURRENT_SOURCE_DIR}" spvopt_base)
target_sources(spvopt_spirv PRIVATE "${tables}")
target_include_directories(spvopt_spirv PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(spvopt_spirv SYSTEM PUBLIC "${SPIRV_HEADERS_COPY}")
