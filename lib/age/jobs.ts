// Encrypting and decrypting a whole age file: the header, a nonce, then the payload.

import { EMPTY, equalBytes } from '../checks/bytes.ts';
import { PqError } from '../checks/errors.ts';
import { refuse } from '../encoding/refusal.ts';
import { chosenEngine } from '../engine/backends.ts';
import { randomBytes } from '../engine/random.ts';
import type { Bytes } from '../index.ts';
import { algorithmId } from '../platform/abi.ts';
import { hybrid } from '../schemes/hybrid.ts';
import { algorithmNamed } from '../table/algorithms.ts';
import { ARMOR_COST, armor, unarmor } from './armor.ts';
import { type Header, HeaderReader, MAX_STANZAS, writeHeader } from './header.ts';
import { IDENTITY, RECIPIENT, readKeyList, wipeKeys } from './key-text.ts';
import { openPayload, sealPayload } from './payload.ts';
import { KEY_BYTES, primitives } from './primitives.ts';
import { Block, type Job, type SecretSink, type Sink, utf8 } from './sink.ts';
import { FILE_KEY_BYTES, unwrapFileKey, wrapFileKey } from './stanzas.ts';

/** The format calls it a nonce, but it salts the payload's key. */
const SALT_BYTES = 16;

function macOf(fileKey: Uint8Array, covered: Uint8Array): Uint8Array {
  const key = primitives().hkdf(fileKey, EMPTY, utf8('header'), KEY_BYTES);
  const mac = primitives().hmac(key, covered);
  key.fill(0);
  return mac;
}

const payloadKey = (fileKey: Uint8Array, salt: Uint8Array) =>
  primitives().hkdf(fileKey, salt, utf8('payload'), KEY_BYTES);

const costOf = (armored: boolean) => primitives().byteCost + (armored ? ARMOR_COST : 0);

function random(call: string, length: number): Bytes {
  return chosenEngine(hybrid).runSteps(call, randomBytes(algorithmId(algorithmNamed('MLKEM768-X25519')), length));
}

function stanzaFor(call: string, fileKey: Uint8Array, publicKey: Uint8Array, index: number) {
  try {
    return wrapFileKey(fileKey, publicKey);
  } catch (error) {
    if (!(error instanceof PqError && error.code === 'ERR_PQ_KEY')) throw error;
    throw new PqError('ERR_PQ_KEY', `${call}: recipient number ${index + 1} is not a valid public key.`);
  }
}

/** Writes the header at once. */
export function encryption(call: string, recipients: unknown, armored: boolean, output: Sink<Bytes>): Job {
  const publicKeys = readKeyList(call, 'recipients', RECIPIENT, recipients);
  if (publicKeys.length > MAX_STANZAS) {
    throw new PqError('ERR_PQ_LENGTH', `${call}: there may be at most 1,024 recipients, got ${publicKeys.length}.`);
  }
  const next = armored ? armor(output) : output;
  const salt = random(call, SALT_BYTES);
  const fileKey = random(call, FILE_KEY_BYTES);
  try {
    const stanzas = publicKeys.map((publicKey, index) => stanzaFor(call, fileKey, publicKey, index));
    next.write(writeHeader(stanzas, (covered) => macOf(fileKey, covered)));
    next.write(salt);
    return { ...sealPayload(payloadKey(fileKey, salt), next), byteCost: () => costOf(armored) };
  } finally {
    fileKey.fill(0);
  }
}

function unlock({ stanzas, covered, mac }: Header, salt: Uint8Array, seeds: readonly Uint8Array[]): Uint8Array {
  const fileKey = unwrapFileKey(stanzas, seeds);
  try {
    // Public: whether the header is authentic.
    if (!equalBytes(macOf(fileKey, covered), mac)) refuse('was altered: its header is not authentic', 'ERR_PQ_DECRYPT');
    return payloadKey(fileKey, salt);
  } finally {
    fileKey.fill(0);
  }
}

/** A fault of the file is thrown as a Refusal. */
export function decryption(call: string, identities: unknown, output: Sink<Bytes>): Job {
  const reader = new HeaderReader();
  const salt = new Block(SALT_BYTES);
  const seeds = readKeyList(call, 'identities', IDENTITY, identities);
  let payload: SecretSink | undefined;
  const binary: Sink = {
    write(piece) {
      if (payload) return payload.write(piece);
      const rest = salt.fill(reader.read(piece));
      if (!salt.full) return;
      payload = openPayload(unlock(reader.whole(), salt.take(), seeds), output);
      wipeKeys(seeds);
      payload.write(rest);
    },
    end() {
      reader.whole();
      (payload ?? refuse('is cut short just after its header')).end();
    },
  };
  const { write, end, mayBeArmored } = unarmor(binary);
  return {
    write,
    end,
    byteCost: () => costOf(mayBeArmored()),
    wipe() {
      wipeKeys(seeds);
      payload?.wipe();
    },
  };
}
