#   spvopt_static   libspvopt.a          all of spvopt.h
#   spvopt_shared   libspvopt.so         all of spvopt.h
#   spvopt_local    libspvopt-local.so   all but spvopt_client_*, with no need of libuv, cJSON or llhttp
set(optimizer spvopt_answer spvopt_opt spvopt_debuginfo spvopt_spirv spvopt_base)
set(result_sources result.c reflection_view.c)
set(local_sources in_process.c options.c result_api.c)
set(client_sources client.c inbox.c)
set(client_layers spvopt_link spvopt_protocol spvopt_io)

# A folder with the public headers, so that a program sees none of the others.
configure_file(spvopt.h include/spvopt.h COPYONLY)
configure_file(spvopt_vulkan.h include/spvopt_vulkan.h COPYONLY)

function(name_spvopt_library target name)
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>")
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} LINKER_LANGUAGE C VERSION ${PROJECT_VERSION} SOVERSION 0
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

if(SPVOPT_SEAL_LIBRARY)
  include(sealed.cmake)
else()
  include(plain.cmake)
endif()
