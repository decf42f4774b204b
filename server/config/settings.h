/* The daemon's settings. Each is a flag, and without its dashes a name in the configuration file. */
#ifndef SERVER_CONFIG_SETTINGS_H
#define SERVER_CONFIG_SETTINGS_H

#include "base/flags/flag.h"

/* It fills a Config, and includes no other table. */
extern const Flag settings[];

#endif
