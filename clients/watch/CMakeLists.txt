target_sources(spvopt PRIVATE delivery.c watch.c watch_arguments.c)
