# libspvopt is two objects, each linked beforehand with the code that it needs, and with every name but the API's made
# local. The archive therefore leaks no name, and a program that only works in process takes only the first object.
#
#   spvopt_static   libspvopt.a          all of spvopt.h
#   spvopt_shared   libspvopt.so         all of spvopt.h
#   spvopt_local    libspvopt-local.so   all but spvopt_client_*, with no need of libuv, cJSON or http-parser
find_package(Threads REQUIRED)
find_library(SPVOPT_SHARED_LIBUV_LIBRARY uv REQUIRED)
find_library(SPVOPT_SHARED_HTTP_PARSER_LIBRARY http_parser REQUIRED)

add_library(spvopt_result_part OBJECT result.c)
add_library(spvopt_local_part OBJECT host_state_posix.c in_process.c options.c result_api.c)
add_library(spvopt_client_part OBJECT answers.c client.c inbox.c)
target_compile_definitions(spvopt_local_part PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(spvopt_result_part PRIVATE spvopt_core)
target_link_libraries(spvopt_local_part PRIVATE spvopt_core)
target_link_libraries(spvopt_client_part PRIVATE spvopt_link)

function(seal_object name part)
  cmake_parse_arguments(PARSE_ARGV 2 seal "" "" "TARGETS;ARCHIVES")
  set(inputs $<TARGET_OBJECTS:${part}> $<TARGET_OBJECTS:spvopt_result_part>)
  foreach(target IN LISTS seal_TARGETS)
    list(APPEND inputs $<TARGET_FILE:${target}>)
  endforeach()
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND "${CMAKE_LINKER}" -r -d --force-group-allocation -o ${name}.whole.o ${inputs} ${seal_ARCHIVES}
    COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=spvopt_* ${name}.whole.o ${name}.o
    DEPENDS ${inputs} ${part} spvopt_result_part ${seal_TARGETS}
    COMMENT "Sealing ${name}.o"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

set(local_libraries m)
if(CRYPTO_LIBRARY MATCHES "\\.a$")
  set(crypto_archive "${CRYPTO_LIBRARY}")
else()
  list(APPEND local_libraries "${CRYPTO_LIBRARY}")
endif()
set(client_libraries "${SPVOPT_SHARED_LIBUV_LIBRARY}" "${SPVOPT_CJSON_LIBRARY}" "${SPVOPT_SHARED_HTTP_PARSER_LIBRARY}"
                     Threads::Threads)

seal_object(spvopt_in_process spvopt_local_part TARGETS spvopt_core ARCHIVES ${crypto_archive})
seal_object(spvopt_client spvopt_client_part TARGETS spvopt_link spvopt_protocol spvopt_core)
# Without one owner, Make would run each command once for each library, at the same time.
add_custom_target(spvopt_sealed_objects DEPENDS spvopt_in_process.o spvopt_client.o)

function(add_spvopt_library target kind name)
  cmake_parse_arguments(PARSE_ARGV 3 library "" "" "OBJECTS;LIBRARIES")
  add_library(${target} ${kind} ${library_OBJECTS})
  add_dependencies(${target} spvopt_sealed_objects)
  target_link_libraries(${target} PRIVATE ${library_LIBRARIES})
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>")
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER spvopt.h
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

# A folder with the one header, so that a program sees none of the others.
configure_file(spvopt.h include/spvopt.h COPYONLY)
add_spvopt_library(spvopt_static STATIC spvopt
  OBJECTS spvopt_in_process.o spvopt_client.o LIBRARIES ${local_libraries} ${client_libraries})
add_spvopt_library(spvopt_shared SHARED spvopt
  OBJECTS spvopt_in_process.o spvopt_client.o LIBRARIES ${local_libraries} ${client_libraries})
# This drops the command's share of the common code, and with it every way to end the process.
target_compile_options(spvopt_link PRIVATE -ffunction-sections)
target_compile_options(spvopt_protocol PRIVATE -ffunction-sections)
target_link_options(spvopt_shared PRIVATE LINKER:--gc-sections)
add_spvopt_library(spvopt_local SHARED spvopt-local OBJECTS spvopt_in_process.o LIBRARIES ${local_libraries})
