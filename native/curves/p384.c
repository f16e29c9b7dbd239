/* P-384 for any machine, and the tables that every field shares. */
#include "generated/p384.inc"
/* The field comes after its prime. */
#include "nist_field.h"
/* The curve comes after its field. */
#include "nist_curve.h"
/* The tables come after their declarations. */
#include "generated/p384_table.inc"

const curve_kernels pq_p384_portable = {.accepts = accepts, .multiply = multiply};
