#include "constants.h"

#include "generated/constants.inc"
