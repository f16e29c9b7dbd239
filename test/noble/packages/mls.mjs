// The address is a key package. The sender starts a group, adds the recipient, and writes to the group.
import * as mls from 'ts-mls';

export const SUITES = ['MLS_256_XWING_AES256GCM_SHA512_MLDSA87'];

const encode = (wireformat, part) => mls.encodeMlsMessage({ version: 'mls10', wireformat, ...part });
const decode = (bytes) => mls.decodeMlsMessage(bytes, 0)[0];

async function member(name) {
  const suite = await mls.getCiphersuiteImpl(mls.getCiphersuiteFromName(name));
  const credential = { credentialType: 'basic', identity: crypto.getRandomValues(new Uint8Array(8)) };
  const keys = await mls.generateKeyPackage(credential, mls.defaultCapabilities(), mls.defaultLifetime, [], suite);
  return { suite, ...keys };
}

export async function listen(name) {
  const { suite, publicPackage, privatePackage } = await member(name);
  return {
    address: encode('mls_key_package', { keyPackage: publicPackage }),
    async open(sent) {
      const [{ welcome }, { privateMessage }] = sent.map(decode);
      const group = await mls.joinGroup(welcome, publicPackage, privatePackage, mls.emptyPskIndex, suite);
      return (await mls.processPrivateMessage(group, privateMessage, mls.emptyPskIndex, suite)).message;
    },
  };
}

export async function send(name, address, message) {
  const { suite, publicPackage, privatePackage } = await member(name);
  const state = await mls.createGroup(Uint8Array.of(1), publicPackage, privatePackage, [], suite);
  const extraProposals = [{ proposalType: 'add', add: { keyPackage: decode(address).keyPackage } }];
  const commit = await mls.createCommit({ state, cipherSuite: suite }, { extraProposals, ratchetTreeExtension: true });
  const { privateMessage } = await mls.createApplicationMessage(commit.newState, message, suite);
  return [encode('mls_welcome', { welcome: commit.welcome }), encode('mls_private_message', { privateMessage })];
}
