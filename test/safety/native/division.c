/* The fault that the division scan must find. */
unsigned planted_division(unsigned secret, unsigned q) { return secret / q; }
