# Sets SPIRV_GRAMMAR_FOLDER to the spirv/unified1 of the SPIRV-Headers to build with: those of SPIRV_HEADERS_INCLUDE_DIR or
# CMAKE_PREFIX_PATH if either has any, and otherwise the newest on the machine.
set(SPIRV_HEADERS_INCLUDE_DIR "" CACHE PATH "The folder that holds spirv/unified1. By default, the newest that is found")

function(grammar_folders_under result)
  set(folders "")
  foreach(prefix IN LISTS ARGN)
    foreach(include IN ITEMS "${prefix}/include" "${prefix}/Include" "${prefix}")
      if(EXISTS "${include}/spirv/unified1/spirv.core.grammar.json")
        list(APPEND folders "${include}/spirv/unified1")
      endif()
    endforeach()
  endforeach()
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# The revision number stands still for years, and opcodes are only ever added.
function(newest_grammar_folder result)
  set(most -1)
  foreach(folder IN LISTS ARGN)
    file(STRINGS "${folder}/spirv.core.grammar.json" opcodes REGEX "\"opcode\"")
    list(TRANSFORM opcodes REPLACE "[^0-9]" "")
    list(REMOVE_DUPLICATES opcodes)
    list(LENGTH opcodes count)
    if(count GREATER most)
      set(most ${count})
      set(${result} "${folder}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

grammar_folders_under(chosen ${SPIRV_HEADERS_INCLUDE_DIR} ${CMAKE_PREFIX_PATH})
if(chosen)
  list(GET chosen 0 SPIRV_GRAMMAR_FOLDER)
else()
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND prefixes /usr/local /usr) # the host's suit every target
  endif()
  grammar_folders_under(found ${prefixes} $ENV{VULKAN_SDK} $ENV{CONDA_PREFIX} ${CMAKE_SYSTEM_PREFIX_PATH})
  if(NOT found)
    message(FATAL_ERROR "SPIRV-Headers was not found. Install it (spirv-headers on Debian, or the Vulkan SDK), or name its "
                        "prefix with -DCMAKE_PREFIX_PATH=DIR.")
  endif()
  newest_grammar_folder(SPIRV_GRAMMAR_FOLDER ${found})
endif()
message(STATUS "SPIRV-Headers: ${SPIRV_GRAMMAR_FOLDER}")

# Copies, since an SDK's include folder would also put its own headers of other libraries ahead of the system's.
set(SPIRV_HEADERS_COPY "${PROJECT_BINARY_DIR}/spirv-headers")
file(GLOB headers RELATIVE "${SPIRV_GRAMMAR_FOLDER}" "${SPIRV_GRAMMAR_FOLDER}/*.h")
foreach(header IN LISTS headers)
  configure_file("${SPIRV_GRAMMAR_FOLDER}/${header}" "${SPIRV_HEADERS_COPY}/spirv/unified1/${header}" COPYONLY)
endforeach()
