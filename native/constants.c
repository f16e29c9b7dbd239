#include "constants.h"

#include "constants.inc"
