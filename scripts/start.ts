// `npm start`: a key exchange, a signature and a short speed table.
import { ml_dsa65, ml_kem768 } from '../lib/index.ts';
import { run } from './build/tools.js';

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

const receiver = ml_kem768.keygen();
const { cipherText, sharedSecret } = ml_kem768.encapsulate(receiver.publicKey);
const received = ml_kem768.decapsulate(cipherText, receiver.secretKey);
console.log(`${ml_kem768.name}: a ciphertext of ${cipherText.length} bytes carries a shared secret`);
console.log(`  sender    ${hex(sharedSecret)}\n  receiver  ${hex(received)}`);

const signer = ml_dsa65.keygen();
const signature = ml_dsa65.sign(Buffer.from('pay 10'), signer.secretKey);
const [genuine, altered] = ['pay 10', 'pay 99'].map((text) =>
  ml_dsa65.verify(signature, Buffer.from(text), signer.publicKey),
);
console.log(`${ml_dsa65.name}: a signature of ${signature.length} bytes on "pay 10"`);
console.log(`  verifies "pay 10"  ${genuine}\n  verifies "pay 99"  ${altered}\n`);

if (hex(sharedSecret) !== hex(received) || !genuine || altered) throw new Error('those results are wrong');

run(process.execPath, [...process.execArgv, 'bench/cli/main.ts', '--quick'], { stdio: 'inherit' });
