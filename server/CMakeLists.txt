# Each folder may use those before it.
add_layer(telemetry telemetry spvopt_protocol)
add_layer(config config spvopt_telemetry)
add_layer(cache cache spvopt_config hiredis::hiredis)
add_layer(worker worker spvopt_cache spvopt_sandbox)
add_layer(jobs jobs spvopt_worker)
add_layer(publish publish spvopt_cache)
add_layer(rpc rpc spvopt_jobs spvopt_publish)
add_layer(net net spvopt_rpc crypto::crypto)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rpc/openrpc.json)
file(READ rpc/openrpc.json openrpc_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," openrpc_bytes "${openrpc_bytes}")
file(CONFIGURE OUTPUT openrpc.inc CONTENT "${openrpc_bytes}\n")
target_include_directories(spvopt_rpc PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(spvoptd main.c server.c)
target_link_libraries(spvoptd PRIVATE spvopt_net)
