/* A QEMU plugin that logs a hash of every block run and every address touched between two calls of sched_yield.
 * PLUGIN_VERSION is the version of the interface that this QEMU speaks. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

/* Distributions ship no qemu-plugin.h, so these are the parts of it that are used. */
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *block));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(void *instruction, void (*callback)(unsigned, uint32_t, uint64_t, void *),
                                      int flags, int directions, void *data);
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t id, void (*callback)(uint64_t, unsigned, int64_t, int64_t));
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_vaddr(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
void qemu_plugin_outs(const char *text);

enum { READS_AND_WRITES = 3, SCHED_YIELD = 124 /* on AArch64 and RISC-V */ };

#ifndef PLUGIN_VERSION
#define PLUGIN_VERSION 1
#endif

int qemu_plugin_version = PLUGIN_VERSION;

static uint64_t hash;

static void note(uint64_t event) { hash = ((hash << 23 | hash >> 41) ^ event) * 0x9e3779b97f4a7c15; }

static void on_block(unsigned cpu, void *address) {
  (void)cpu;
  note((uintptr_t)address);
}

static void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *data) {
  (void)cpu, (void)kind, (void)data;
  note(address);
}

static void on_translate(uint64_t id, void *block) {
  (void)id;
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, 0, qemu_plugin_tb_vaddr(block));
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), on_access, 0, READS_AND_WRITES, NULL);
  }
}

static void on_system_call(uint64_t id, unsigned cpu, int64_t number, int64_t result) {
  (void)id, (void)cpu, (void)result;
  static bool inside;
  if (number != SCHED_YIELD) return;
  if (inside) {
    char line[20];
    (void)snprintf(line, sizeof line, "%016" PRIx64 "\n", hash);
    qemu_plugin_outs(line);
  }
  inside = !inside;
  hash = 0;
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
  qemu_plugin_register_vcpu_syscall_ret_cb(id, on_system_call);
  return 0;
}
