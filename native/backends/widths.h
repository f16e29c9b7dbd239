/* Packing is fastest when compiled for one width. These run a statement in which WIDTH is a constant equal to `bits`,
 * which is public. For any width but theirs they do nothing. */
#ifndef PQ_WIDTHS_H
#define PQ_WIDTHS_H

#define IF_WIDTH(width, bits, statement) \
  if ((bits) == (width)) {               \
    enum { WIDTH = (width) };            \
    statement;                           \
  }

/* The du and dv of ML-KEM's ciphertexts. */
#define WITH_MLKEM_WIDTH(bits, statement) \
  do {                                    \
    IF_WIDTH(4, bits, statement)          \
    IF_WIDTH(5, bits, statement)          \
    IF_WIDTH(10, bits, statement)         \
    IF_WIDTH(11, bits, statement)         \
  } while (0)

/* Those of ML-DSA's s, t1, t0 and z. */
#define WITH_MLDSA_WIDTH(bits, statement) \
  do {                                    \
    IF_WIDTH(3, bits, statement)          \
    IF_WIDTH(4, bits, statement)          \
    IF_WIDTH(10, bits, statement)         \
    IF_WIDTH(13, bits, statement)         \
    IF_WIDTH(18, bits, statement)         \
    IF_WIDTH(20, bits, statement)         \
  } while (0)

#endif
