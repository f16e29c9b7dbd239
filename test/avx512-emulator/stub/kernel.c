/* Just enough of Linux to run one static x86-64 program in ring 3.
 *
 * In:  a disk holding a header (see boot), the ELF file, then standard input.
 * Out: stdout and stderr on two parallel ports; "@..." lines for `run` on port 0xe9.
 * Virtual addresses equal physical ones, and RAM starts out zero. */
#include <cpuid.h>
#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

typedef uint64_t u64;
typedef uint8_t u8;

#define MIB (1ul << 20)
#define PAGE 4096ul
#define PAGE_UP(x) (((x) + PAGE - 1) & -PAGE)
#define PAGE_TABLES (1 * MIB)
#define USER_START (2 * MIB) /* program, then brk upwards ... */
#define MMAP_END (247 * MIB) /* ... and mmap downwards */
#define STACK_START (248 * MIB)
#define USER_END (256 * MIB)
#define DISK (256 * MIB)     /* a copy of the whole disk */
#define COUNTERS (384 * MIB) /* --profile: one u64 for each address below COUNTED */
#define COUNTED (16 * MIB)
#define RAM_END (512 * MIB)
#define HEADER_SIZE 16384
#define TRAP_FLAG 0x100
#define HANDLER_RETURN 0xdead000000ul

struct frame {
  u64 rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, vector, error, rip, cs, flags, rsp, ss;
};
extern char exception_entries[], syscall_entry[], stack_top[], gdt[];

static u64 *const page_table = (u64 *)PAGE_TABLES, *const counters = (u64 *)COUNTERS;
static u64 brk_start, brk_end, mmap_start, input, input_left, code_end, profiling, seed, handlers[32];

static void out8(uint16_t port, u8 v) { asm volatile("outb %0, %1" ::"a"(v), "d"(port)); }
static u8 in8(uint16_t port) {
  u8 v;
  asm volatile("inb %1, %0" : "=a"(v) : "d"(port));
  return v;
}
static void wrmsr(uint32_t r, u64 v) { asm volatile("wrmsr" ::"c"(r), "a"((uint32_t)v), "d"(v >> 32)); }
static void copy(u64 to, u64 from, u64 n) { asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(n)::"memory"); }
static void flush_tlb(void) { asm volatile("mov %0, %%cr3" ::"r"(0x1000ul) : "memory"); }
static u64 min(u64 a, u64 b) { return a < b ? a : b; }

/* Prints `format` for `run`, with its first % replaced by a and its second by b, in hex. */
static void report(const char *format, u64 a, u64 b) {
  for (; *format; format++) {
    if (*format != '%') {
      out8(0xe9, *format);
      continue;
    }
    for (int shift = (63 - __builtin_clzl(a | 1)) & ~3; shift >= 0; shift -= 4)
      out8(0xe9, "0123456789abcdef"[a >> shift & 15]);
    a = b;
  }
}

static _Noreturn void finish(u64 status) {
  for (u64 a = USER_START; profiling && a < code_end; a++)
    if (counters[a]) report("\n@count % %", a, counters[a]);
  report("\n@exit %\n", status & 255, 0);
  for (const char *s = "Shutdown"; *s; s++) out8(0x8900, *s);
  for (;;) asm volatile("hlt");
}

static _Noreturn void die(u64 status, const char *format, u64 a, u64 b) {
  report("\n@error ", 0, 0);
  report(format, a, b);
  finish(status);
}

static long protect(u64 start, u64 size, u64 prot) {
  if (start % PAGE || start < USER_START || start > USER_END || size > USER_END - start) return -EINVAL;
  for (u64 a = start; a < start + size; a += PAGE)
    page_table[a / PAGE] = a | (prot ? 5 : 0) | (prot & PROT_WRITE ? 2 : 0) | (u64) !(prot & PROT_EXEC) << 63;
  flush_tlb();
  return 0;
}

/* Unmaps pages and leaves them zero for their next use. */
static long release(u64 start, u64 size) {
  if (protect(start, size, PROT_WRITE)) return -EINVAL;
  u64 to = start, words = PAGE_UP(size) / 8;
  asm volatile("rep stosq" : "+D"(to), "+c"(words) : "a"(0ul) : "memory");
  return protect(start, size, PROT_NONE);
}

static long system_call(u64 number, u64 a, u64 b, u64 c, u64 d) {
  switch (number) {
    case SYS_read:
      if (a != 0) return -EBADF;
      c = min(c, input_left);
      copy(b, input, c);
      input += c, input_left -= c;
      return c;
    case SYS_write:
      if (a != 1 && a != 2) return -EBADF;
      for (u64 i = 0, port = a == 1 ? 0x378 : 0x278; i < c; i++)
        out8(port, ((u8 *)b)[i]), out8(port + 2, 0x0c), out8(port + 2, 0x0d); /* data, then strobe */
      return c;
    case SYS_writev: {
      long total = 0;
      for (u64 *v = (u64 *)b; c--; v += 2) total += system_call(SYS_write, a, v[0], v[1], 0);
      return total < 0 ? -EBADF : total;
    }
    case SYS_brk:
      if (a < brk_start || a > mmap_start) return brk_end;
      if (a > brk_end)
        protect(PAGE_UP(brk_end), PAGE_UP(a) - PAGE_UP(brk_end), PROT_WRITE);
      else
        release(PAGE_UP(a), PAGE_UP(brk_end) - PAGE_UP(a));
      return brk_end = a;
    case SYS_mmap:
      if (!b || !(d & MAP_ANONYMOUS) || d & MAP_FIXED) return -EINVAL;
      if (b > mmap_start - PAGE_UP(brk_end)) return -ENOMEM;
      protect(mmap_start -= PAGE_UP(b), b, c);
      return mmap_start;
    case SYS_munmap:
      if (release(a, b)) return -EINVAL;
      if (a == mmap_start) mmap_start += PAGE_UP(b);
      return 0;
    case SYS_mprotect:
      return protect(a, b, c);
    case SYS_arch_prctl:
      if (a != 0x1002) return -EINVAL; /* only ARCH_SET_FS */
      wrmsr(0xc0000100, b);
      return 0;
    case SYS_getrandom: /* the same bytes on every run */
      for (u64 i = 0; i < b; i++) ((u8 *)a)[i] = (seed = seed * 6364136223846793005 + 1) >> 56;
      return b;
    case SYS_clock_gettime: { /* one nanosecond for each instruction */
      u64 now = __builtin_ia32_rdtsc();
      ((u64 *)b)[0] = now / 1000000000, ((u64 *)b)[1] = now % 1000000000;
      return 0;
    }
    case SYS_rt_sigaction:
      if (a < 32 && b) handlers[a] = *(u64 *)b;
      return 0;
    case SYS_tgkill:
      die(128 + c, c == SIGABRT ? "aborted" : "raised signal 0x%", c, 0);
    case SYS_exit:
    case SYS_exit_group:
      finish(a);
    case SYS_getpid:
    case SYS_gettid:
    case SYS_set_tid_address:
      return 1;
    case SYS_close:
    case SYS_rt_sigprocmask:
      return 0;
    case SYS_open:
    case SYS_openat:
    case SYS_readlink:
    case SYS_readlinkat:
      return -ENOENT;
    case SYS_lseek:
      return -ESPIPE;
    case SYS_fstat:
    case SYS_newfstatat:
    case SYS_ioctl:
    case SYS_madvise:
    case SYS_mremap:
    case SYS_prlimit64:
    case SYS_rseq:
    case SYS_set_robust_list:
    case SYS_sysinfo:
      return -ENOSYS;
    default:
      die(128 + SIGSYS, "unsupported system call 0x%", number, 0);
  }
}

static void fault(struct frame *f) {
  u64 address, v = f->vector,
               signal = v == 6                         ? SIGILL
                        : v == 0 || v == 16 || v == 19 ? SIGFPE
                        : v == 1 || v == 3             ? SIGTRAP
                                                       : SIGSEGV;
  asm volatile("mov %%cr2, %0" : "=r"(address));
  if (!(f->cs & 3)) die(128 + SIGSEGV, "exception 0x% in a system call or the loader, address 0x%", v, address);
  if (f->rip == HANDLER_RETURN) die(125, "a signal handler returned: it must longjmp or exit", 0, 0);
  if (handlers[signal] > 1) {
    f->rsp = ((f->rsp - 128) & -16ul) - 8;
    *(u64 *)f->rsp = HANDLER_RETURN;
    f->rip = handlers[signal], f->rdi = signal;
    return;
  }
  die(128 + signal,
      v == 6    ? "illegal instruction (#UD) at 0x%"
      : v == 13 ? "general protection fault (#GP: misaligned vector access?) at 0x%"
      : v == 14 ? "page fault at 0x%, touching address 0x%"
                : "fault at 0x%, exception 0x%",
      f->rip, v == 14 ? address : v);
}

void trap(struct frame *f) {
  if (f->vector == 256)
    f->rax = system_call(f->rax, f->rdi, f->rsi, f->rdx, f->r10);
  else if (f->vector != 1 || !profiling)
    fault(f);
  if (profiling && f->cs & 3 && f->rip < COUNTED) counters[f->rip]++; /* the instruction about to run */
}

static void read_disk(u64 size) {
  for (u64 sector = 0, to = DISK; sector * 512 < size; sector++) {
    if (sector % 256 == 0) { /* ATA READ SECTORS, 256 at a time */
      u8 command[] = {0, 0, sector >> 8, sector >> 16, 0xe0, 0x20};
      for (int i = 0; i < 6; i++) out8(0x1f2 + i, command[i]);
    }
    for (u8 status; ((status = in8(0x1f7)) & 0x88) != 0x08;)
      if (status & 1) die(125, "cannot read the disk", 0, 0);
    u64 words = 256;
    asm volatile("rep insw" : "+D"(to), "+c"(words) : "d"(0x1f0) : "memory");
  }
}

static void set_up_cpu(void) {
  static u64 idt[64], ram_gdt[8]; /* loading the task register writes to the GDT */
  for (u64 v = 0; v < 32; v++) {
    u64 entry = (u64)exception_entries + 16 * v;
    idt[2 * v] = (entry & 0xffff) | 0x08 << 16 | 1ul << 32 | (v == 3 ? 0xeeul : 0x8eul) << 40 | entry >> 16 << 48;
  }
  copy((u64)ram_gdt, (u64)gdt, sizeof ram_gdt);
  struct __attribute__((packed)) {
    uint16_t limit;
    void *base;
  } i = {sizeof idt - 1, idt}, g = {sizeof ram_gdt - 1, ram_gdt};
  asm volatile("lidt %0; lgdt %1; ltr %w2" ::"m"(i), "m"(g), "r"(0x30) : "memory");
  *(volatile uint32_t *)0x4024 = (u64)stack_top - 0x10000; /* exceptions have their own stack (IST 1) */
  *(volatile uint16_t *)0x4066 = 0xffff;                   /* no I/O ports for the program */
  wrmsr(0xc0000081, 0x08ul << 32);
  wrmsr(0xc0000082, (u64)syscall_entry);
  wrmsr(0xc0000084, TRAP_FLAG);
  for (u64 a = USER_START, *directory = (u64 *)0x3000; a < RAM_END; a += 2 * MIB)
    directory[a / (2 * MIB)] = a < USER_END ? (u64)&page_table[a / PAGE] | 7 : a | 0x83;
  flush_tlb();
}

static void enable_vector_state(u64 xcr0) {
  unsigned a, b, c, d;
  __cpuid(1, a, b, c, d);
  if (!xcr0 || !(c & bit_XSAVE)) return;
  asm volatile("mov %0, %%cr4" ::"r"(0x40620ul)); /* add OSXSAVE */
  __cpuid_count(0xd, 0, a, b, c, d);
  asm volatile("xsetbv" ::"a"(xcr0 & a), "d"(0), "c"(0));
}

static void load(Elf64_Ehdr *elf) {
  Elf64_Phdr *first = (Elf64_Phdr *)((u64)elf + elf->e_phoff);
  if (*(uint32_t *)elf != 0x464c457f || elf->e_machine != EM_X86_64 || elf->e_type != ET_EXEC)
    die(125, "not a static x86-64 executable (link with -static)", 0, 0);
  for (Elf64_Phdr *p = first; p < first + elf->e_phnum; p++) {
    if (p->p_type == PT_INTERP) die(125, "dynamically linked (link with -static)", 0, 0);
    if (p->p_type != PT_LOAD) continue;
    u64 start = p->p_vaddr & -PAGE, end = p->p_vaddr + p->p_memsz;
    if (end > MMAP_END || protect(start, end - start, PROT_WRITE)) die(125, "segment 0x%-0x% does not fit", start, end);
    copy(p->p_vaddr, (u64)elf + p->p_offset, p->p_filesz);
    protect(start, end - start, PROT_READ | (p->p_flags & PF_W ? PROT_WRITE : 0) | (p->p_flags & PF_X ? PROT_EXEC : 0));
    if (p->p_flags & PF_X) code_end = end;
    brk_start = brk_end = PAGE_UP(end);
  }
  if (profiling && code_end > COUNTED) die(125, "too much code to profile", 0, 0);
}

static u64 next_number(char **text) {
  u64 n = 0;
  for (char c; (c = *(*text)++);) n = n * 10 + c - '0';
  return n;
}

struct frame *boot(void) {
  static struct frame first;
  set_up_cpu();
  mmap_start = MMAP_END;
  protect(STACK_START, USER_END - STACK_START, PROT_WRITE);

  /* The header is NUL-terminated strings: five decimal numbers, then argv. It stays on the stack. */
  read_disk(256 * 512);
  char *header = (char *)USER_END - HEADER_SIZE;
  copy((u64)header, DISK, HEADER_SIZE);
  u64 elf_size = next_number(&header);
  input_left = next_number(&header);
  enable_vector_state(next_number(&header));
  profiling = next_number(&header);
  u64 argc = next_number(&header);

  Elf64_Ehdr *elf = (Elf64_Ehdr *)(DISK + HEADER_SIZE);
  input = (u64)elf + elf_size;
  if (input + input_left > COUNTERS) die(125, "program and input exceed 128 MiB", 0, 0);
  read_disk(input + input_left - DISK);
  load(elf);

  u64 phdr = USER_END - HEADER_SIZE - PAGE;
  copy(phdr, (u64)elf + elf->e_phoff, min(PAGE, elf->e_phnum * sizeof(Elf64_Phdr)));
  u64 tail[] = {
      0,       0, /* ends of argv and envp */ AT_PHDR, phdr, AT_PHNUM, elf->e_phnum, AT_PAGESZ, PAGE, AT_RANDOM, phdr,
      AT_NULL, 0};
  u64 *stack = (u64 *)((phdr - sizeof tail - 8 * (argc + 1)) & -16ul), *p = stack;
  for (*p++ = argc; argc--;)
    for (*p++ = (u64)header; *header++;) {
    }
  copy((u64)p, (u64)tail, sizeof tail);

  first.rip = elf->e_entry, first.cs = 0x23, first.rsp = (u64)stack, first.ss = 0x1b;
  first.flags = profiling ? TRAP_FLAG | 2 : 2;
  if (profiling) counters[first.rip]++;
  return &first;
}
