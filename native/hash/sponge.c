#include "sponge.h"

PQ_INLINE void xor_bytes(uint8_t *restrict state, const uint8_t *restrict input, size_t size) {
  size_t i = 0;
#ifdef __riscv
  /* On RISC-V the compiler moves a word byte by byte, unless it knows that the word is aligned. */
  if (((uintptr_t)state | (uintptr_t)input) % 8 == 0) {
    for (; i + 8 <= size; i += 8) {
      uint64_t more;
      memcpy(&more, __builtin_assume_aligned(input + i, 8), 8);
      *(uint64_t *)(state + i) ^= more;
    }
  }
#endif
  for (; i + 8 <= size; i += 8) {
    uint64_t word, more;
    memcpy(&word, state + i, 8);
    memcpy(&more, input + i, 8);
    word ^= more;
    memcpy(state + i, &word, 8);
  }
  for (; i < size; i++) state[i] ^= input[i];
}

/* Not memcpy, which GCC makes a string instruction when it can see that the size is small. RISC-V has no such
 * instruction, and its C library moves whole words where inline code cannot. */
PQ_INLINE void copy_block(uint8_t *restrict output, const uint8_t *restrict block, size_t size) {
#ifdef __riscv
  memcpy(output, block, size);
#else
  if (size < 32) {
    memcpy(output, block, size);
    return;
  }
  for (size_t i = 0; i + 32 < size; i += 32) {
    memcpy(output + i, block + i, 32);
    i = ct_barrier((uint32_t)i);
  }
  memcpy(output + size - 32, block + size - 32, 32);
#endif
}

/* Absorbs input up to the end of the block, and pads after the last of it. Returns whether a permutation is due. */
static bool absorb(pq_sponge *sponge) {
  uint8_t *at = (uint8_t *)sponge->state + sponge->position;
  const size_t room = (size_t)sponge->rate - sponge->position;
  const size_t size = sponge->input_left < room ? sponge->input_left : room;
  if (size == SHAKE256_RATE) {
    xor_bytes(at, sponge->input, SHAKE256_RATE); /* the usual case, which a constant lets the compiler unroll */
    sponge->input += size;
  } else if (size > 0) {
    xor_bytes(at, sponge->input, size);
    sponge->input += size;
  }
  sponge->input_left -= size;
  sponge->position = size == room ? 0 : (uint8_t)(sponge->position + size);
  if (size == room) return true;
  if (sponge->input_ends) sponge_pad(sponge);
  return sponge->input_ends;
}

/* Gives out one block. Returns whether another is wanted. */
PQ_INLINE bool squeeze(pq_sponge *sponge) {
  const uint8_t *block = (const uint8_t *)sponge->state;
  if (sponge->sampler != NULL) {
    sponge->given = (uint32_t)sponge->sampler(sponge->output, sponge->given, block);
  } else {
    const uint32_t left = sponge->wanted - sponge->given;
    const uint32_t size = left < sponge->rate ? left : sponge->rate;
    copy_block((uint8_t *)sponge->output + sponge->given, block, size);
    sponge->given += size;
  }
  return sponge->given < sponge->wanted;
}

PQ_INLINE sponge_queue join(sponge_queue front, sponge_queue back) {
  if (front.count == 0) return back;
  if (back.count == 0) return front;
  front.last->next = back.first;
  return (sponge_queue){front.first, back.last, front.count + back.count};
}

/* Puts the states of a queue's first jobs in `states`, at most `room` of them, and returns how many. */
PQ_INLINE size_t peek(const sponge_queue *queue, uint64_t **states, size_t room) {
  const size_t count = queue->count < room ? queue->count : room;
  pq_sponge *sponge = queue->first;
  for (size_t i = 0; i < count; i++, sponge = sponge->next) states[i] = sponge->state;
  return count;
}

/* Absorbs or squeezes a block for each of the first `count` jobs, which have just been permuted. Unfinished jobs stay
 * at the front, so that jobs finish in the order that they were started. Once only two are left out, or too few to
 * fill the lanes again, they go to the back instead: taking turns, the last jobs end together, with the lanes still
 * full. Returns whether the queue has changed. */
PQ_INLINE bool advance(sponge_queue *queue, uint64_t *const *states, size_t count) {
  const size_t left_out = queue->count - count;
  bool changed = count > 0 && left_out > 0 && (left_out < count || left_out <= 2);
  const bool take_turns = changed;
  for (size_t i = 0; i < count; i++) {
    pq_sponge *sponge = (pq_sponge *)states[i];
    if (sponge->squeezing ? squeeze(sponge) : absorb(sponge)) continue;
    sponge->queued = false;
    changed = true;
  }
  if (!changed) return false;

  const sponge_queue waiting = {((pq_sponge *)states[count - 1])->next, queue->last, left_out};
  sponge_queue unfinished = {0};
  for (size_t i = 0; i < count; i++) {
    if (((pq_sponge *)states[i])->queued) sponge_enqueue(&unfinished, (pq_sponge *)states[i]);
  }
  *queue = take_turns ? join(waiting, unfinished) : join(unfinished, waiting);
  return true;
}

/* A fast path for a long message that is the only job. The state awaits a permutation on entry, and on return. */
PQ_INLINE void absorb_whole_blocks(pq_lanes *lanes, pq_sponge *sponge) {
  size_t left = sponge->input_left;
  if (left < SHAKE256_RATE || sponge->rate != SHAKE256_RATE) return;
  const uint8_t *input = sponge->input;
  for (; left >= SHAKE256_RATE; left -= SHAKE256_RATE, input += SHAKE256_RATE) {
    lanes->keccak->permute(lanes->states, 1);
    xor_bytes((uint8_t *)sponge->state, input, SHAKE256_RATE);
  }
  sponge->input = input;
  sponge->input_left = left;
}

/* How many lanes to fill. A serial hash takes longer in a wide permutation, which therefore pays only when it is full,
 * and there is more to do than the narrow lanes would get through beside that hash. */
PQ_INLINE size_t width(const pq_lanes *lanes) {
  const size_t wide = lanes->keccak->lanes, narrow = lanes->keccak->narrow;
  const size_t chains = lanes->chains.count, bulk = lanes->bulk.count;
  if (!PQ_HAVE_AVX512 || narrow == 0) return wide;
  if (chains + bulk < wide) return narrow;
  if (chains >= narrow) return wide;
  if (bulk < lanes->keccak->backlog) return narrow;
  if (chains == 0) return wide;
  /* A bulk job is a few blocks long, and three run beside each block of the hash. */
  const size_t blocks = lanes->chains.first->input_left / SHAKE256_RATE + 1;
  return bulk >= 2 * blocks ? wide : narrow;
}

/* Gives each lane a job, serial hashes first, and permutes until a job ends or the jobs take turns. */
static void step_together(pq_lanes *lanes) {
  uint64_t **states = lanes->states;
  const size_t room = width(lanes), chains = peek(&lanes->chains, states, room);
  const size_t bulk = peek(&lanes->bulk, states + chains, room - chains);
  if (chains + bulk == 1) absorb_whole_blocks(lanes, (pq_sponge *)states[0]);
  for (bool changed = false; !changed;) {
    lanes->keccak->permute(states, chains + bulk);
    changed = advance(&lanes->chains, states, chains);
    changed |= advance(&lanes->bulk, states + chains, bulk);
  }
}

/* One lane leaves nothing to regroup, so the first job runs until it is done. */
static void step_alone(pq_lanes *lanes) {
  sponge_queue *queue = lanes->chains.count > 0 ? &lanes->chains : &lanes->bulk;
  pq_sponge *sponge = queue->first;
  queue->first = sponge->next;
  queue->count--;
  lanes->states[0] = sponge->state;
  void (*const permute)(uint64_t *const *, size_t) = lanes->keccak->permute;
  pq_sampler *const sampler = sponge->sampler;
  if (sampler != NULL) { /* most permutations come this way, so it keeps what it needs in registers */
    void *const polynomial = sponge->output;
    size_t filled = 0;
    do {
      permute(lanes->states, 1);
      filled = sampler(polynomial, filled, (const uint8_t *)sponge->state);
    } while (filled < PQ_N);
  } else {
    do {
      permute(lanes->states, 1);
    } while (sponge->squeezing ? squeeze(sponge) : absorb(sponge));
  }
  sponge->queued = false;
}

PQ_INLINE void step(pq_lanes *lanes) {
  if (lanes->keccak->lanes == 1) {
    step_alone(lanes);
  } else {
    step_together(lanes);
  }
}

void pq_absorb(pq_lanes *lanes, pq_sponge *sponge, const uint8_t *input, size_t size) {
  if (sponge->input_left == 0) sponge->input = input;
  sponge->input_left += size;
  if (!sponge->queued && absorb(sponge)) sponge_enqueue(&lanes->chains, sponge);
}

void pq_hash(pq_lanes *lanes, pq_sponge *sponge, const uint8_t *input, size_t size, uint8_t *output, size_t wanted) {
  sponge->output = output;
  sponge->wanted = (uint32_t)wanted;
  sponge->input_ends = true;
  pq_absorb(lanes, sponge, input, size);
}

void pq_wait(pq_lanes *lanes, const pq_sponge *sponges, size_t count) {
  for (size_t i = 0; i < count; i++) {
    while (sponges[i].queued) step(lanes);
  }
}

void pq_wait_all(pq_lanes *lanes) {
  while (lanes->chains.count + lanes->bulk.count > 0) step(lanes);
}

void pq_cancel_bulk(pq_lanes *lanes) { lanes->bulk.count = 0; }
