/* X25519 for any machine, and the tables that every field shares. */
#include "x25519_field.h"
/* The curve comes after its field. */
#include "x25519_curve.h"
/* The tables come after their declarations. */
#include "generated/x25519_table.inc"

const curve_kernels pq_x25519_portable = {.accepts = accepts, .multiply = multiply};
