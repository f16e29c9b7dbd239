/* Runs the kernel tests inside a WebAssembly module. Its only guards are the two ends of its memory, so the buffers
 * take turns to lie there. The linker leaves the first GUARDED_BYTES free. */
#include "../../wasm/hashes.h"
#include "../../wasm/kernels.h"
#include "../native/harness.h"

#define EXPORT(name) __attribute__((export_name(#name)))

enum { PAGE = 65536 };

__attribute__((import_name("report"))) void report(const char *what);

const pq_backend *pq_wasm_backend(void) {
  static const pq_backend backend = {.keccak = &pq_wasm_keccak,
                                     .mlkem = &pq_wasm_mlkem,
                                     .mldsa = &pq_wasm_mldsa,
                                     .curves = &pq_portable_curves,
                                     .slhdsa = pq_wasm_slhdsa,
                                     .wipe = pq_wipe};
  pq_wasm_start_mlkem();
  pq_wasm_start_mldsa();
  return &backend;
}

static size_t last_buffer;

uint8_t *guarded_buffer(size_t index) {
  alignas(64) static uint8_t inner[GUARDED_BUFFERS][GUARDED_BYTES];
  if (index != last_buffer && index != (last_buffer + 1) % GUARDED_BUFFERS) return inner[index];
  /* Address 0 is ordinary memory here, so the compiler must not see a null pointer. */
  const volatile uintptr_t address = index == last_buffer ? __builtin_wasm_memory_size(0) * PAGE - GUARDED_BYTES : 0;
  return (uint8_t *)address; /* NOLINT(performance-no-int-to-ptr): the address is the point */
}

void report_failure(const char *what) { report(what); }

static void flip_a_bit(uint8_t *bytes, const mlkem_poly *in, unsigned bits) {
  pq_wasm_mlkem.compress(bytes, in, bits);
  bytes[0] ^= 1;
}

static void read_past_the_end(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  pq_wasm_mlkem.decompress(out, bytes, bits);
  (void)((const volatile uint8_t *)bytes)[32 * bits];
}

static void read_before_the_start(mlkem_poly *out, const uint8_t *bytes, unsigned bits) {
  pq_wasm_mlkem.decompress(out, bytes, bits);
  (void)((const volatile uint8_t *)bytes)[-1];
}

/* `fault` is an index into FAULTS in kernel-tests.ts. */
EXPORT(kernels) void run_kernel_tests(unsigned fault) {
  pq_backend backend = *pq_wasm_backend();
  mlkem_kernels mlkem = *backend.mlkem;
  backend.mlkem = &mlkem;
  if (fault == 1) mlkem.compress = flip_a_bit;
  if (fault == 2) mlkem.decompress = read_past_the_end;
  if (fault == 3) mlkem.decompress = read_before_the_start;
  for (last_buffer = 0; last_buffer < GUARDED_BUFFERS; last_buffer++) {
    if (fault != 0) {
      test_mlkem(&mlkem);
    } else {
      test_kernels(&backend);
    }
  }
}

EXPORT(field) const uint8_t *run_field_test(void) {
  static uint8_t digest[32];
  field_digest(pq_wasm_backend(), digest);
  return digest;
}
