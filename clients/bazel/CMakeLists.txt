target_sources(spvopt PRIVATE work_request.c worker.c)
