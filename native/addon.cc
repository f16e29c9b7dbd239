/* Node-API glue over the flat ABI; lib/addon.ts is its other half.
 *
 * Memory arrives as plain ArrayBuffer arguments, never inside an array or object. So no JavaScript runs between taking
 * a pointer and using it, and nothing can detach, shrink or share that memory under the core. */

/* Otherwise node-addon-api aborts the process when async work ends in a worker that is being terminated. */
#ifndef NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS
#define NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS
#endif

#include <napi.h>
#include <stdlib.h>
#include <string.h>

#include "addon_random.h"
#include "pqmagic.h"

namespace {

constexpr size_t kSlack = PQ_ALIGNMENT - 1;

uint8_t *Align(uint8_t *memory) { return memory + ((0 - reinterpret_cast<uintptr_t>(memory)) & kSlack); }

size_t RoundUp(size_t size) { return (size + kSlack) & ~kSlack; }

/* Through a volatile pointer, so that the compiler cannot drop it as a store to memory about to be freed. */
void *(*const volatile Fill)(void *, int, size_t) = memset;

/* One for each thread that loads the addon. */
struct Instance {
  const pq_backend *backends[PQ_BACKEND_COUNT];
  uint8_t workspace[PQ_WORKSPACE_BYTES + kSlack];
};

void FreeInstance(Napi::Env /*env*/, Instance *instance) { free(instance); }

struct Span {
  uint8_t *data;
  size_t size;

  bool Overlaps(const Span &other) const {
    const auto start = reinterpret_cast<uintptr_t>(data);
    const auto other_start = reinterpret_cast<uintptr_t>(other.data);
    return start < other_start + other.size && other_start < start + size;
  }
};

/* These two ask for the value at once: Napi::Value's type test would be a second call into the engine. */
bool ReadNumber(const Napi::Value &value, uint32_t *number) {
  return napi_get_value_uint32(value.Env(), value, number) == napi_ok;
}

bool ReadBuffer(const Napi::Value &value, Span *span) {
  void *data = nullptr;
  if (napi_get_arraybuffer_info(value.Env(), value, &data, &span->size) != napi_ok) return false;
  span->data = static_cast<uint8_t *>(data);
  return data != nullptr;
}

bool ReadBackendId(const Napi::Value &value, uint32_t *id) { return ReadNumber(value, id) && *id < PQ_BACKEND_COUNT; }

Napi::Value Refuse(Napi::Env env, const char *message) {
  napi_throw_type_error(env, nullptr, message);
  return {};
}

/* The arguments of pq_run. */
struct Call {
  const pq_backend *backend;
  Span arena;
  pq_slot slots[PQ_MAX_ITEMS];
  size_t slot_count;

  /* The id of an open back end and the arena come first, and the slots from `first_slot` on. */
  bool Read(const Napi::CallbackInfo &info, const Instance &instance, size_t first_slot) {
    uint32_t id = 0;
    if (info.Length() < first_slot || info.Length() > first_slot + PQ_MAX_ITEMS) return false;
    if (!ReadBackendId(info[0], &id) || !ReadBuffer(info[1], &arena)) return false;
    backend = instance.backends[id];
    slot_count = info.Length() - first_slot;
    for (size_t i = 0; i < slot_count; i++) {
      Span slot = {};
      if (!ReadBuffer(info[first_slot + i], &slot) || slot.size < kSlack || slot.Overlaps(arena)) return false;
      slots[i] = {Align(slot.data), slot.size - kSlack};
    }
    return backend != nullptr;
  }

  pq_status Run(void *workspace) const { return pq_run(backend, workspace, arena.data, arena.size, slots, slot_count); }
};

/* A call on one of libuv's threads. It shares no memory with JavaScript, which may go on, or be torn down, meanwhile.
 */
class Job final : public Napi::AsyncWorker {
 public:
  static Napi::Value Start(Napi::Env env, const Call &call, size_t kept) {
    uint64_t size = uint64_t{kSlack} + PQ_WORKSPACE_BYTES + call.arena.size;
    for (size_t i = 0; i < call.slot_count; i++) size += RoundUp(call.slots[i].size);
    auto *memory = static_cast<uint8_t *>(size <= kMostBytes ? malloc(static_cast<size_t>(size)) : nullptr);
    if (memory == nullptr) return Refuse(env, "runAsync: no memory for a copy of the request");

    /* Copy first: making the job runs async hooks, which are JavaScript. */
    const Call copy = CopyInto(Align(memory) + PQ_WORKSPACE_BYTES, call);
    auto *job = new Job(env, copy, kept, memory);
    /* This fails in a worker that is being terminated, where Napi::Promise::Deferred would give a wild pointer. */
    napi_value promise = nullptr;
    if (napi_create_promise(env, &job->deferred_, &promise) != napi_ok) {
      delete job;
      return {};
    }
    job->Queue();
    return {env, promise};
  }

  ~Job() override {
    WipeSlots();
    Fill(call_.arena.data, 0, call_.arena.size);
    free(memory_);
  }

 private:
  static constexpr uint64_t kMostBytes = 64 << 20; /* far above a full arena and the largest slots */

  /* `memory` holds the workspace, then the copies that `call` points to. */
  Job(Napi::Env env, const Call &call, size_t kept, uint8_t *memory)
      : AsyncWorker(env, "pqmagic"), call_(call), kept_(kept), memory_(memory) {}

  static Call CopyInto(uint8_t *next, const Call &call) {
    Call copy = call;
    for (size_t i = 0; i < call.slot_count; i++) {
      copy.slots[i].memory = memcpy(next, call.slots[i].memory, call.slots[i].size);
      next += RoundUp(call.slots[i].size);
    }
    memcpy(next, call.arena.data, call.arena.size);
    copy.arena.data = next;
    return copy;
  }

  void Execute() override {
    status_ = call_.Run(Align(memory_));
    WipeSlots();
  }

  /* Once: on the pool's thread, or else when a job that never ran is deleted. */
  void WipeSlots() {
    for (size_t i = 0; i < call_.slot_count; i++) Fill(call_.slots[i].memory, 0, call_.slots[i].size);
    call_.slot_count = 0;
  }

  /* Each step fails, and gives an empty value, in a worker that is being terminated. */
  void OnOK() override {
    Napi::ArrayBuffer arena = Napi::ArrayBuffer::New(Env(), kept_);
    if (arena.IsEmpty()) return;
    Napi::Object result = Napi::Object::New(Env());
    if (result.IsEmpty() || !result.Set("status", Napi::Number::New(Env(), status_)) || !result.Set("arena", arena)) {
      return;
    }
    Span copy = {};
    if (ReadBuffer(arena, &copy) && copy.size == kept_) memcpy(copy.data, call_.arena.data, copy.size);
    napi_resolve_deferred(Env(), deferred_, result);
  }

  napi_deferred deferred_ = nullptr;
  Call call_;
  size_t kept_; /* how much of the arena goes back to JavaScript */
  uint8_t *memory_;
  pq_status status_ = PQ_BAD_REQUEST;
};

/* open(id): pq_open's status. Only a back end that has passed can be run. */
Napi::Value Open(const Napi::CallbackInfo &info) {
  Instance *instance = info.Env().GetInstanceData<Instance>();
  uint32_t id = 0;
  if (!ReadBackendId(info[0], &id)) return Refuse(info.Env(), "expected open(id)");
  const pq_backend *backend = nullptr;
  const pq_status status = pq_open(&backend, id, Align(instance->workspace));
  instance->backends[id] = status == PQ_OK ? backend : nullptr;
  return Napi::Number::New(info.Env(), status);
}

/* random(arena, offset, length): whether the operating system filled that range. */
Napi::Value Random(const Napi::CallbackInfo &info) {
  Span arena = {};
  uint32_t offset = 0;
  uint32_t length = 0;
  if (!ReadBuffer(info[0], &arena) || !ReadNumber(info[1], &offset) || !ReadNumber(info[2], &length) ||
      uint64_t{offset} + length > arena.size) {
    return Refuse(info.Env(), "expected random(arena, offset, length)");
  }
  return Napi::Boolean::New(info.Env(), os_random(arena.data + offset, length));
}

/* run(id, arena, ...slots): pq_run's status. */
Napi::Value Run(const Napi::CallbackInfo &info) {
  Instance *instance = info.Env().GetInstanceData<Instance>();
  Call call;
  if (!call.Read(info, *instance, 2)) return Refuse(info.Env(), "expected run(id, arena, ...slots)");
  return Napi::Number::New(info.Env(), call.Run(Align(instance->workspace)));
}

/* runAsync(id, arena, length, kept, ...slots): runs a copy of the first `length` bytes. Promises the status, and the
 * first `kept` bytes as the core left them. */
Napi::Value RunAsync(const Napi::CallbackInfo &info) {
  Call call = {};
  uint32_t length = 0;
  uint32_t kept = 0;
  if (!call.Read(info, *info.Env().GetInstanceData<Instance>(), 4) || !ReadNumber(info[2], &length) ||
      !ReadNumber(info[3], &kept) || kept > length || length > call.arena.size) {
    return Refuse(info.Env(), "expected runAsync(id, arena, length, kept, ...slots)");
  }
  call.arena.size = length;
  return Job::Start(info.Env(), call, kept);
}

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  /* A thread that loads the addon again gets another `env`, so this never replaces an instance in use. */
  auto *instance = static_cast<Instance *>(calloc(1, sizeof(Instance)));
  if (instance == nullptr) {
    Refuse(env, "no memory for a workspace");
    return exports;
  }
  env.SetInstanceData<Instance, FreeInstance>(instance);
  exports.Set("open", Napi::Function::New<Open>(env, "open"));
  exports.Set("random", Napi::Function::New<Random>(env, "random"));
  exports.Set("run", Napi::Function::New<Run>(env, "run"));
  exports.Set("runAsync", Napi::Function::New<RunAsync>(env, "runAsync"));
  return exports;
}

}  // namespace

NODE_API_MODULE(pqmagic, Init)
