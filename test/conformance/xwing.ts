// X-Wing: the vectors of its own draft, of the CFRG's concrete hybrid KEMs and of HPKE, and the points that it refuses.
import { Status } from '../../lib/platform/abi.ts';
import { LOW_ORDER_POINTS, withPoint } from '../x25519/points.ts';
import { type Case, check, hex, type Setting, type Suite } from './suite.ts';

const algorithm = 'MLKEM768-X25519';
const HPKE_KEM_ID = 0x647a;

interface Vector {
  seed: string;
  randomness: string;
  pk: string;
  ct: string;
  ss: string;
}

async function readAll(read: Setting['read']): Promise<Vector[]> {
  const [own, concrete, hpke] = await Promise.all(
    ['xwing', 'MLKEM768-X25519', 'hpke-pq'].map(async (name) => JSON.parse(await read(`hybrid/${name}.json`))),
  );
  return [
    ...own.map((one) => ({ ...one, randomness: one.eseed })),
    ...concrete,
    ...hpke
      .filter((one) => one.kem_id === HPKE_KEM_ID)
      .map((one) => ({ seed: one.skRm, randomness: one.ikmE, pk: one.pkRm, ct: one.enc, ss: one.shared_secret })),
  ];
}

/** An operation at a time, so that neighbours share a request. */
function casesOf(vectors: Vector[], operations: Record<string, (vector: Vector) => Partial<Case>>) {
  return Object.entries(operations).flatMap(([operation, fields]) =>
    vectors.map((vector, i) => ({ name: `X-Wing ${operation} ${i}`, operation, algorithm, ...fields(vector) }) as Case),
  );
}

const knownAnswers: Suite = async ({ executor, read }) =>
  check(
    executor,
    casesOf(await readAll(read), {
      keygen: ({ seed, pk }) => ({ input: hex(seed), output: pk, secret: seed }),
      publicKey: ({ seed, pk }) => ({ key: hex(seed), output: pk }),
      encapsulate: ({ pk, randomness, ct, ss }) => ({ key: hex(pk), input: hex(randomness), output: ct, secret: ss }),
      decapsulate: ({ seed, ct, ss }) => ({ key: hex(seed), input: hex(ct), secret: ss }),
    }),
  );

const lowOrderPoints: Suite = async ({ executor, read }) => {
  const [vector] = await readAll(read);
  const refused = { algorithm, statuses: [Status.lowOrderPoint], alone: true };
  const cases = LOW_ORDER_POINTS.flatMap((point, i): Case[] => {
    const name = `X-Wing low-order point ${i}`;
    return [
      {
        ...refused,
        name,
        operation: 'encapsulate',
        key: withPoint(hex(vector.pk), point),
        input: hex(vector.randomness),
      },
      { ...refused, name, operation: 'decapsulate', key: hex(vector.seed), input: withPoint(hex(vector.ct), point) },
    ];
  });
  return check(executor, cases);
};

export const X_WING: [string, Suite][] = [
  ['X-Wing known answers', knownAnswers],
  ['X-Wing low-order points', lowOrderPoints],
];
