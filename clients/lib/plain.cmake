# libspvopt as any toolchain can make it. The shared libraries export only spvopt.h's names. The archive has no way to
# hide the others.
function(add_shared_library target name)
  cmake_parse_arguments(PARSE_ARGV 2 library "" "" "SOURCES;LAYERS")
  add_library(${target} SHARED ${result_sources} ${library_SOURCES})
  target_link_libraries(${target} PRIVATE ${library_LAYERS})
  name_spvopt_library(${target} ${name})
  # With the prefix, MSVC's files for the library do not collide with those for the command.
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL SPVOPT_EXPORTS PREFIX lib)
endfunction()

add_shared_library(spvopt_local spvopt-local SOURCES ${local_sources} LAYERS spvopt_answer)
set(local_libraries ${math_library} ${SPVOPT_CRYPTO_LIBRARY} PARENT_SCOPE)
if(NOT builds_programs)
  return()
endif()
add_shared_library(spvopt_shared spvopt SOURCES ${local_sources} ${client_sources} LAYERS spvopt_link)

# What was compiled here goes in, since a program could get it nowhere else.
set(parts ${optimizer} ${client_layers})
set(libraries ${math_library} ${SPVOPT_CRYPTO_LIBRARY} ${system_libraries} Threads::Threads)
foreach(name IN ITEMS libuv cjson llhttp)
  string(TOUPPER SPVOPT_${name}_LIBRARY variable)
  if(TARGET spvopt_${name})
    list(APPEND parts spvopt_${name})
  else()
    list(APPEND libraries "${${variable}}")
  endif()
endforeach()
add_library(spvopt_static_part OBJECT ${result_sources} ${local_sources} ${client_sources})
target_link_libraries(spvopt_static_part PRIVATE spvopt_link)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(spvopt_static STATIC $<TARGET_OBJECTS:spvopt_static_part> ${objects})
add_dependencies(spvopt_static ${parts})
target_link_libraries(spvopt_static PRIVATE ${libraries})
# MSVC would give the archive the name of the DLL's import library.
name_spvopt_library(spvopt_static spvopt$<$<BOOL:${MSVC}>:-static>)
