# libspvopt is two objects, each linked beforehand with the code that it needs, and with every name but the API's made
# local. The archive therefore leaks no name, and a program that only works in process takes only the first object.
add_library(spvopt_result_part OBJECT ${result_sources})
add_library(spvopt_local_part OBJECT ${local_sources})
target_link_libraries(spvopt_result_part PRIVATE spvopt_opt)
target_link_libraries(spvopt_local_part PRIVATE spvopt_opt)

# The names that stay global are those that the file EXPORTS has patterns for, or else spvopt.h's.
function(seal_object name part)
  cmake_parse_arguments(PARSE_ARGV 2 seal "" "EXPORTS" "TARGETS;ARCHIVES")
  set(inputs $<TARGET_OBJECTS:${part}>)
  if(seal_EXPORTS)
    set(keep "--keep-global-symbols=${seal_EXPORTS}")
  else()
    set(keep --keep-global-symbol=spvopt_*)
    list(APPEND inputs $<TARGET_OBJECTS:spvopt_result_part>)
  endif()
  foreach(target IN LISTS seal_TARGETS)
    list(APPEND inputs $<TARGET_FILE:${target}>)
  endforeach()
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND "${CMAKE_LINKER}" -r -d --force-group-allocation -o ${name}.whole.o ${inputs} ${seal_ARCHIVES}
    COMMAND "${CMAKE_OBJCOPY}" --wildcard "${keep}" ${name}.whole.o ${name}.o
    DEPENDS ${inputs} ${part} spvopt_result_part ${seal_TARGETS} ${seal_EXPORTS}
    COMMENT "Sealing ${name}.o"
    COMMAND_EXPAND_LISTS VERBATIM)
  # Without one owner, Make would run the command once for each library, at the same time.
  add_custom_target(${name}_sealed DEPENDS ${name}.o)
endfunction()

set(local_libraries m)
if(SPVOPT_CRYPTO_LIBRARY MATCHES "\\.a$")
  set(crypto_archive "${SPVOPT_CRYPTO_LIBRARY}")
else()
  list(APPEND local_libraries "${SPVOPT_CRYPTO_LIBRARY}")
endif()
set(local_libraries ${local_libraries} PARENT_SCOPE)

function(add_spvopt_library target kind name)
  cmake_parse_arguments(PARSE_ARGV 3 library "" "" "OBJECTS;LIBRARIES")
  add_library(${target} ${kind} ${library_OBJECTS})
  list(TRANSFORM library_OBJECTS REPLACE "\\.o$" _sealed)
  add_dependencies(${target} ${library_OBJECTS})
  target_link_libraries(${target} PRIVATE ${library_LIBRARIES})
  name_spvopt_library(${target} ${name})
endfunction()

seal_object(spvopt_in_process spvopt_local_part TARGETS ${optimizer} ARCHIVES ${crypto_archive})
add_spvopt_library(spvopt_local SHARED spvopt-local OBJECTS spvopt_in_process.o LIBRARIES ${local_libraries})
# This drops the programs' share of the common code, and with it every way to end the process.
target_compile_options(spvopt_base PRIVATE -ffunction-sections)
target_link_options(spvopt_local PRIVATE LINKER:--gc-sections)
if(builds_compat)
  add_subdirectory(../compat ../compat) # from here, since it is sealed in the same way
endif()
if(NOT builds_programs)
  return()
endif()

find_library(SPVOPT_SHARED_LIBUV_LIBRARY uv REQUIRED)
set(libraries ${local_libraries} "${SPVOPT_SHARED_LIBUV_LIBRARY}" "${SPVOPT_CJSON_LIBRARY}" Threads::Threads)
# An llhttp that was compiled here is sealed in, since a program could get it nowhere else.
if(TARGET spvopt_llhttp)
  set(own_llhttp spvopt_llhttp)
else()
  find_library(SPVOPT_SHARED_LLHTTP_LIBRARY llhttp REQUIRED)
  list(APPEND libraries "${SPVOPT_SHARED_LLHTTP_LIBRARY}")
endif()
add_library(spvopt_client_part OBJECT ${client_sources})
target_link_libraries(spvopt_client_part PRIVATE spvopt_link)
seal_object(spvopt_client spvopt_client_part TARGETS ${client_layers} ${optimizer} ${own_llhttp})
add_spvopt_library(spvopt_static STATIC spvopt OBJECTS spvopt_in_process.o spvopt_client.o LIBRARIES ${libraries})
add_spvopt_library(spvopt_shared SHARED spvopt OBJECTS spvopt_in_process.o spvopt_client.o LIBRARIES ${libraries})
foreach(layer IN ITEMS link protocol io)
  target_compile_options(spvopt_${layer} PRIVATE -ffunction-sections)
endforeach()
target_link_options(spvopt_shared PRIVATE LINKER:--gc-sections)
