// Compiled by exports.test.ts, and never run.
import { createReadStream } from 'node:fs';
import { ReadableStream as NodeWebStream } from 'node:stream/web';
import type { JWK } from 'jose';
import * as pq from '../../../lib/index.ts';

declare const bytes: Uint8Array;
declare const joseJwk: JWK;
declare const domJwk: JsonWebKey;
const { signal } = new AbortController();

using key = pq.ml_dsa65.generateKey();
for (const jwk of [joseJwk, domJwk]) pq.importKey({ jwk });
pq.importKey({ jwk: { kty: 'AKP', alg: 'ML-DSA-65', pub: '', kid: 'first' } });
key.export('jwk') satisfies JWK & JsonWebKey;
key.export('pem') satisfies string;
new Blob([key.export('der'), key.sign(Buffer.alloc(1), { extraEntropy: false })]);

await key.signStream(createReadStream(''), { signal });
await key.signStream(new Blob().stream());
await key.signStream(new NodeWebStream<Uint8Array>());
key.publicKey.assertStream(bytes, [bytes]) satisfies Promise<void>;
pq.ml_dsa65.verifyEach([{ signature: bytes, message: bytes, publicKey: key.publicKey }]) satisfies boolean[];
pq.withBackend(pq.backend().name).ml_kem768_x25519 satisfies pq.Kem;

const unknown = pq.importKey({ pem: '' });
if (unknown.kind === 'decapsulation') unknown.decapsulate(unknown.publicKey.encapsulate().cipherText);

// @ts-expect-error: text must be encoded first
key.sign('text');
// @ts-expect-error: a misspelt option
key.sign(bytes, { ctx: bytes });
// @ts-expect-error: mu holds the context already
key.signMu(bytes, { context: bytes });
// @ts-expect-error: not the name of a hash
key.signDigest('sha512', bytes);
// @ts-expect-error: a public key cannot sign
pq.ml_dsa65.signBatch([], key.publicKey);
// @ts-expect-error: a JWK is never encrypted
pq.decryptSecretKey({ jwk: joseJwk }, '');
// @ts-expect-error: not a code
'ERR_PQ_OTHER' satisfies pq.PqError['code'];
