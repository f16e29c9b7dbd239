/* Randomness straight from the operating system. Nothing is pooled, because a cloned VM would repeat a pool. */
#ifndef PQ_ADDON_RANDOM_H
#define PQ_ADDON_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)

/* RtlGenRandom, by its exported name. Declaring it here spares <windows.h>. */
extern "C" unsigned char __stdcall SystemFunction036(void *buffer, unsigned long length);

static inline bool os_random(uint8_t *out, uint32_t length) { return SystemFunction036(out, length) != 0; }

#elif defined(__linux__)

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Repeats `source` until `out` is full: a signal may cut any read short. */
template <typename Source>
static inline bool fill_from(uint8_t *out, size_t length, Source source) {
  while (length > 0) {
    const long got = source(out, length);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return false;
    out += got;
    length -= static_cast<size_t>(got);
  }
  return true;
}

/* /dev/urandom answers even before the kernel is seeded, so first wait until /dev/random is readable. */
static inline bool device_random(uint8_t *out, size_t length) {
  pollfd seeded = {open("/dev/random", O_RDONLY | O_CLOEXEC), POLLIN, 0};
  if (seeded.fd < 0) return false;
  int ready = poll(&seeded, 1, -1);
  while (ready < 0 && errno == EINTR) ready = poll(&seeded, 1, -1);
  close(seeded.fd);
  if (ready != 1) return false;

  const int device = open("/dev/urandom", O_RDONLY | O_CLOEXEC);
  if (device < 0) return false;
  const bool filled = fill_from(out, length, [device](uint8_t *to, size_t count) { return read(device, to, count); });
  close(device);
  return filled;
}

/* glibc has had this only since 2.25, and since 2.41 it is served without entering the kernel. */
extern "C" __attribute__((weak, visibility("default"))) ssize_t getrandom(void *out, size_t length, unsigned flags);

static inline long kernel_random(uint8_t *out, size_t length) {
  return getrandom != nullptr ? getrandom(out, length, 0) : syscall(SYS_getrandom, out, length, 0);
}

static inline bool os_random(uint8_t *out, uint32_t length) {
  if (fill_from(out, length, kernel_random)) return true;
  /* A kernel before 3.17, or a sandbox that predates the call. */
  return (errno == ENOSYS || errno == EPERM) && device_random(out, length);
}

#else

#include <unistd.h>
#if defined(__APPLE__)
#include <sys/random.h>
#endif

static inline bool os_random(uint8_t *out, uint32_t length) {
  const size_t most = 256; /* that getentropy gives at once */
  for (size_t done = 0; done < length; done += most) {
    if (getentropy(out + done, length - done < most ? length - done : most) != 0) return false;
  }
  return true;
}

#endif

#endif
