/* P-256 for any machine, and the tables that every field shares. */
#include "generated/p256.inc"
/* The field comes after its prime. */
#include "nist_field.h"
/* The curve comes after its field. */
#include "nist_curve.h"
/* The tables come after their declarations. */
#include "generated/p256_table.inc"

const curve_kernels pq_p256_portable = {.accepts = accepts, .multiply = multiply};
