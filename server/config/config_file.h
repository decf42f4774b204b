/* The configuration file: a `name = value` line for each setting, and comments after '#'. */
#ifndef SERVER_CONFIG_CONFIG_FILE_H
#define SERVER_CONFIG_CONFIG_FILE_H

#include "server/config/config.h"

bool config_file_read(const char *path, CommandLine *flags, Problem *problem);

#endif
