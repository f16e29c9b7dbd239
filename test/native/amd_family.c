/* Gives the CPU an AMD family, or another maker for 0. Link with --wrap=pq_cpu_amd_family. */
#ifndef FAMILY
#define FAMILY 0
#endif

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name */
unsigned __wrap_pq_cpu_amd_family(void) { return FAMILY; }
