/* X-Wing (MLKEM768-X25519): ML-KEM-768 and X25519 side by side, with their secrets hashed together.
 *
 * Public keys, ciphertexts and randomness are ML-KEM's followed by X25519's. The secret key is a seed for both. */
#include "core/ct.h"
#include "core/selftest.h"
#include "curves/curves.h"
#include "mlkem.h"

enum {
  SEED_BYTES = 32,
  MLKEM_768_ROW = 1,
  MLKEM_SEED_BYTES = 64,
  MLKEM_RANDOMNESS_BYTES = 32,
  MLKEM_PUBLIC_BYTES = 1184,
  MLKEM_SECRET_BYTES = 2400,
  MLKEM_CIPHERTEXT_BYTES = 1088,
};

/* A slot holds one of these, then ML-KEM's prepared key. A public key has no scalar. */
typedef struct {
  alignas(PQ_ALIGNMENT) uint8_t point[X25519_BYTES];
  uint8_t scalar[X25519_BYTES];
} curve_key;

typedef struct {
  pq_sponge sponge;
  uint8_t seeds[MLKEM_SEED_BYTES + X25519_BYTES];
  uint8_t ek[MLKEM_PUBLIC_BYTES], dk[MLKEM_SECRET_BYTES];
  curve_key curve;
} expanded_key;

/* The curve's multiplications for a whole group, which share an inversion. */
typedef struct {
  x25519_job jobs[2 * PQ_GROUP];
  size_t count;
} curve_work;

/* What goes into one shared secret. */
typedef struct {
  pq_sponge sponge;
  uint8_t mlkem_secret[PQ_SHARED_SECRET_BYTES], curve_secret[X25519_BYTES];
  const uint8_t *ephemeral, *recipient;
} combiner;

static const x25519_kernels *curve(const pq_context *context) { return context->backend->curves->x25519; }

static void queue(curve_work *work, x25519_job job) { work->jobs[work->count++] = job; }

static void finish(pq_context *context, const curve_work *work) {
  curve(context)->multiply(&context->workspace, work->jobs, work->count);
}

/* Runs ML-KEM on its half of each item, and passes a refusal on. */
static pq_status run_mlkem(pq_context *context, pq_operation operation, pq_item *halves, pq_item *items, size_t count) {
  const pq_scheme mlkem = pq_mlkem.describe(MLKEM_768_ROW);
  const workspace_mark mark = context->workspace.free;
  const pq_status status = mlkem.routines[operation](context, &mlkem, halves, count);
  context->workspace.free = mark;
  for (size_t n = 0; n < count; n++) items[n].status = halves[n].status;
  return status;
}

/* Expands the seed of each item that has no prepared key. Its X25519 public key is only queued. */
static expanded_key *expand(pq_context *context, curve_work *work, const pq_item *items, size_t count) {
  size_t raw = 0;
  for (size_t n = 0; n < count; n++) raw += items[n].key != NULL;
  expanded_key *keys = SECRET_ARRAY(context, expanded_key, raw), *key = keys;
  pq_item *halves = PUBLIC_ARRAY(context, pq_item, raw);
  for (size_t n = 0; n < count; n++) {
    if (items[n].key == NULL) continue;
    sponge_init(&key->sponge, SHAKE256);
    sponge_put(&key->sponge, items[n].key, SEED_BYTES);
    pq_expand(&context->lanes, &key->sponge, key->seeds, sizeof key->seeds);
    key++;
  }
  pq_wait_all(&context->lanes);
  for (size_t n = 0; n < raw; n++) {
    memcpy(keys[n].curve.scalar, keys[n].seeds + MLKEM_SEED_BYTES, X25519_BYTES);
    queue(work, (x25519_job){keys[n].curve.point, keys[n].curve.scalar, NULL});
    halves[n] = (pq_item){.input = keys[n].seeds, .output = keys[n].ek, .secret = keys[n].dk};
  }
  if (raw > 0) run_mlkem(context, PQ_KEYGEN, halves, halves, raw);
  return keys;
}

static void combine(pq_context *context, combiner *combiners, const pq_item *items, size_t count) {
  static const uint8_t label[] = {'\\', '.', '/', '/', '^', '\\'};
  for (size_t n = 0; n < count; n++) {
    pq_sponge *sponge = &combiners[n].sponge;
    sponge_init(sponge, SHA3_256);
    sponge_put(sponge, combiners[n].mlkem_secret, PQ_SHARED_SECRET_BYTES);
    sponge_put(sponge, combiners[n].curve_secret, X25519_BYTES);
    sponge_put(sponge, combiners[n].ephemeral, X25519_BYTES);
    sponge_put(sponge, combiners[n].recipient, X25519_BYTES);
    pq_hash(&context->lanes, sponge, label, sizeof label, items[n].secret, PQ_SHARED_SECRET_BYTES);
  }
  pq_wait_all(&context->lanes);
}

static pq_status public_key(pq_context *context, const pq_scheme *scheme, pq_item *items, size_t count) {
  (void)scheme;
  curve_work work = {.count = 0};
  const expanded_key *keys = expand(context, &work, items, count);
  finish(context, &work);
  for (size_t n = 0; n < count; n++) {
    memcpy(items[n].output, keys[n].ek, MLKEM_PUBLIC_BYTES);
    memcpy(items[n].output + MLKEM_PUBLIC_BYTES, keys[n].curve.point, X25519_BYTES);
  }
  return PQ_OK;
}

static pq_status keygen(pq_context *context, const pq_scheme *scheme, pq_item *items, size_t count) {
  for (size_t n = 0; n < count; n++) {
    memmove(items[n].secret, items[n].input, SEED_BYTES);
    items[n].key = items[n].secret;
  }
  return public_key(context, scheme, items, count);
}

static pq_status prepare_public(pq_context *context, const pq_scheme *scheme, pq_item *items, size_t count) {
  (void)scheme;
  pq_item *halves = PUBLIC_ARRAY(context, pq_item, count);
  for (size_t n = 0; n < count; n++) {
    curve_key *key = items[n].prepared;
    memcpy(key->point, items[n].key + MLKEM_PUBLIC_BYTES, X25519_BYTES);
    if (curve(context)->has_low_order(key->point)) return pq_refuse(&items[n], PQ_LOW_ORDER_POINT);
    halves[n] = (pq_item){.key = items[n].key, .prepared = key + 1};
  }
  return run_mlkem(context, PQ_PREPARE_PUBLIC, halves, items, count);
}

static pq_status prepare_secret(pq_context *context, const pq_scheme *scheme, pq_item *items, size_t count) {
  (void)scheme;
  curve_work work = {.count = 0};
  const expanded_key *keys = expand(context, &work, items, count);
  finish(context, &work);
  pq_item *halves = PUBLIC_ARRAY(context, pq_item, count);
  for (size_t n = 0; n < count; n++) {
    curve_key *key = items[n].prepared;
    *key = keys[n].curve;
    halves[n] = (pq_item){.key = keys[n].dk, .prepared = key + 1};
  }
  return run_mlkem(context, PQ_PREPARE_SECRET, halves, items, count);
}

static pq_status encapsulate(pq_context *context, const pq_scheme *scheme, pq_item *items, size_t count) {
  (void)scheme;
  curve_work work = {.count = 0};
  combiner *combiners = SECRET_ARRAY(context, combiner, count);
  pq_item *halves = PUBLIC_ARRAY(context, pq_item, count);
  for (size_t n = 0; n < count; n++) {
    halves[n] = items[n];
    halves[n].secret = combiners[n].mlkem_secret;
    if (items[n].key == NULL) {
      curve_key *key = items[n].prepared;
      combiners[n].recipient = key->point;
      halves[n].prepared = key + 1;
    } else {
      combiners[n].recipient = items[n].key + MLKEM_PUBLIC_BYTES;
      if (curve(context)->has_low_order(combiners[n].recipient)) return pq_refuse(&items[n], PQ_LOW_ORDER_POINT);
    }
    const uint8_t *scalar = items[n].input + MLKEM_RANDOMNESS_BYTES;
    uint8_t *ephemeral = items[n].output + MLKEM_CIPHERTEXT_BYTES;
    combiners[n].ephemeral = ephemeral;
    queue(&work, (x25519_job){ephemeral, scalar, NULL});
    queue(&work, (x25519_job){combiners[n].curve_secret, scalar, combiners[n].recipient});
  }
  const pq_status status = run_mlkem(context, PQ_ENCAPSULATE, halves, items, count);
  if (status != PQ_OK) return status;
  finish(context, &work);
  combine(context, combiners, items, count);
  return PQ_OK;
}

static pq_status decapsulate(pq_context *context, const pq_scheme *scheme, pq_item *items, size_t count) {
  (void)scheme;
  curve_work work = {.count = 0};
  combiner *combiners = SECRET_ARRAY(context, combiner, count);
  pq_item *halves = PUBLIC_ARRAY(context, pq_item, count);
  expanded_key *expanded = expand(context, &work, items, count);
  for (size_t n = 0; n < count; n++) {
    combiners[n].ephemeral = items[n].input + MLKEM_CIPHERTEXT_BYTES;
    if (curve(context)->has_low_order(combiners[n].ephemeral)) return pq_refuse(&items[n], PQ_LOW_ORDER_POINT);
    halves[n] = (pq_item){.input = items[n].input, .secret = combiners[n].mlkem_secret};
    curve_key *key = items[n].prepared;
    if (items[n].key == NULL) {
      halves[n].prepared = key + 1;
    } else {
      key = &expanded->curve;
      halves[n].key = expanded->dk;
      expanded++;
    }
    combiners[n].recipient = key->point;
    queue(&work, (x25519_job){combiners[n].curve_secret, key->scalar, combiners[n].ephemeral});
  }
  const pq_status status = run_mlkem(context, PQ_DECAPSULATE, halves, items, count);
  if (status != PQ_OK) return status;
  finish(context, &work);
  combine(context, combiners, items, count);
  return PQ_OK;
}

static pq_routine *const ROUTINES[PQ_VERIFY + 1] = {
    [PQ_KEYGEN] = keygen,
    [PQ_PUBLIC_KEY] = public_key,
    [PQ_PREPARE_PUBLIC] = prepare_public,
    [PQ_PREPARE_SECRET] = prepare_secret,
    [PQ_ENCAPSULATE] = encapsulate,
    [PQ_DECAPSULATE] = decapsulate,
};

static const pq_scheme SETS[] = {{
    .seed = SEED_BYTES,
    .public_key = MLKEM_PUBLIC_BYTES + X25519_BYTES,
    .secret_key = SEED_BYTES,
    .randomness = MLKEM_RANDOMNESS_BYTES + X25519_BYTES,
    .text = MLKEM_CIPHERTEXT_BYTES + X25519_BYTES,
    .prepared_public = sizeof(curve_key) + MLKEM_PREPARED_PUBLIC_BYTES(3),
    .prepared_secret = sizeof(curve_key) + MLKEM_PREPARED_SECRET_BYTES(3),
    .routines = ROUTINES,
}};

static pq_scheme describe(size_t row) { return SETS[row]; }

static bool self_test(const pq_backend *backend, void *workspace) {
  static const uint8_t answer[PQ_ANSWER_BYTES] = {
#include "generated/hybrid_answer.inc"
  };
  return pq_round_trips(backend, workspace, PQ_HYBRID, answer);
}

const pq_family pq_hybrid = {.rows = sizeof SETS / sizeof *SETS, .describe = describe, .self_test = self_test};
