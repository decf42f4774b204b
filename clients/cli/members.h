#include "protocol/members.h"
