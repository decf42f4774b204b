# Each folder may use those before it.
add_layer(telemetry telemetry spvopt_protocol)
add_layer(config config spvopt_telemetry)
add_layer(cache cache spvopt_config spvopt_redis)
add_layer(worker worker spvopt_cache spvopt_sandbox)
add_layer(jobs jobs spvopt_worker)
add_layer(publish publish spvopt_cache)
add_layer(rpc rpc spvopt_jobs spvopt_publish)
add_layer(net net spvopt_rpc)

embed_files(spvopt_rpc rpc/openrpc.json)

add_executable(spvoptd main.c server.c)
target_link_libraries(spvoptd PRIVATE spvopt_net)
