/* X25519 for any machine, and the table that every field shares. */
#include "x25519_field.h"
/* The curve comes after its field. */
#include "x25519_curve.h"
#include "generated/x25519_table.inc"

const x25519_kernels pq_x25519_portable = {.has_low_order = has_low_order, .multiply = multiply};
