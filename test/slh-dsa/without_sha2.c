/* Hides Arm's SHA-2 instructions, which every CPU of QEMU has. Link with --wrap=getauxval. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
unsigned long __real_getauxval(unsigned long type);

unsigned long __wrap_getauxval(unsigned long type) {
  enum { HWCAP = 16, SHA256 = 1 << 6, SHA512 = 1 << 21 };
  return __real_getauxval(type) & ~(unsigned long)(type == HWCAP ? SHA256 | SHA512 : 0);
}
/* NOLINTEND(bugprone-reserved-identifier) */
