/* The memory of requests that run on other threads. */
#ifndef PQ_ADDON_MEMORY_H
#define PQ_ADDON_MEMORY_H

#include <stdlib.h>
#include <string.h>

#include <atomic>
#include <utility>

#include "pqmagic.h"

namespace pqmagic {

constexpr size_t kSlack = PQ_ALIGNMENT - 1;

inline uint8_t *Align(uint8_t *memory) { return memory + ((0 - reinterpret_cast<uintptr_t>(memory)) & kSlack); }

inline size_t RoundUp(size_t size) { return (size + kSlack) & ~kSlack; }

/* Keeps a few wiped allocations for the next requests. malloc would give their pages back to the system, and faulting
 * them in again takes as long as verifying with a prepared key. Any thread may call it. */
class Spares {
 public:
  static constexpr size_t kBytes = PQ_WORKSPACE_BYTES + (1280 << 10); /* a full arena, and a few slots */

  /* The allocations are freed when the last of these goes, since the addon may be unloaded then. */
  class User {
   public:
    explicit User(Spares *spares) : spares_(spares) { spares_->users_++; }
    User(const User &) = delete;
    ~User() {
      if (--spares_->users_ > 0) return;
      for (auto &place : spares_->places_) free(place.exchange(nullptr));
    }

   private:
    Spares *spares_;
  };

  void *Take() {
    for (auto &place : places_) {
      if (void *memory = place.exchange(nullptr)) return memory;
    }
    return malloc(kBytes + kSlack);
  }

  void Give(void *memory) {
    for (auto &place : places_) {
      void *empty = nullptr;
      if (place.compare_exchange_strong(empty, memory)) return;
    }
    free(memory);
  }

 private:
  std::atomic<void *> places_[4] = {};
  std::atomic<uint32_t> users_{0};
};

/* Aligned memory that is wiped, from `secret_from` on, before it is given up. */
class Block {
 public:
  Block(size_t size, size_t secret_from, Spares *spares)
      : size_(size),
        secret_from_(secret_from),
        spares_(size <= Spares::kBytes ? spares : nullptr),
        memory_(spares_ != nullptr ? spares_->Take() : malloc(size + kSlack)) {}
  Block(Block &&other) noexcept
      : size_(other.size_),
        secret_from_(other.secret_from_),
        spares_(other.spares_),
        memory_(std::exchange(other.memory_, nullptr)) {}
  ~Block() { Release(); }

  /* Null if there was no memory. */
  uint8_t *Data() const { return memory_ == nullptr ? nullptr : Align(static_cast<uint8_t *>(memory_)); }
  size_t Size() const { return size_; }

  void Release() {
    /* Through a volatile pointer, so that the compiler cannot drop it as a store to memory about to be freed. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    if (memory_ == nullptr) return;
    fill(Data() + secret_from_, 0, size_ - secret_from_);
    if (spares_ != nullptr) {
      spares_->Give(memory_);
    } else {
      free(memory_);
    }
    memory_ = nullptr;
  }

 private:
  size_t size_, secret_from_;
  Spares *spares_;
  void *memory_;
};

}  // namespace pqmagic

#endif
