/* A QEMU plugin that logs how many instructions a one-threaded program ran, as a line of "count function" for each
 * translated block. PLUGIN_VERSION is the version of the interface that this QEMU speaks. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Distributions ship no qemu-plugin.h, so these are the parts of it that are used. */
struct qemu_plugin_tb;
struct qemu_plugin_insn;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *, void (*callback)(unsigned, void *), int flags,
                                          void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *, size_t index);
const char *qemu_plugin_insn_symbol(const struct qemu_plugin_insn *);
void qemu_plugin_outs(const char *text);

#ifndef PLUGIN_VERSION
#define PLUGIN_VERSION 1
#endif

int qemu_plugin_version = PLUGIN_VERSION;

typedef struct block {
  struct block *next;
  const char *function;
  uint64_t instructions, runs;
} block;

static block *blocks;

static void on_run(unsigned cpu, void *data) {
  (void)cpu;
  ((block *)data)->runs++;
}

static void on_translate(uint64_t id, struct qemu_plugin_tb *translated) {
  (void)id;
  block *fresh = malloc(sizeof *fresh);
  if (fresh == NULL) abort();
  const char *function = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(translated, 0));
  *fresh = (block){blocks, function != NULL ? function : "?", qemu_plugin_tb_n_insns(translated), 0};
  blocks = fresh;
  qemu_plugin_register_vcpu_tb_exec_cb(translated, on_run, 0, fresh);
}

static void on_end(uint64_t id, void *data) {
  (void)id, (void)data;
  for (const block *each = blocks; each != NULL; each = each->next) {
    char line[256];
    snprintf(line, sizeof line, "%" PRIu64 " %.200s\n", each->instructions * each->runs, each->function);
    qemu_plugin_outs(line);
  }
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
  qemu_plugin_register_atexit_cb(id, on_end, NULL);
  return 0;
}
