// The race in whichever Node runs this file. Its argument is the seconds to spend.
import * as liboqs from '@oqs/liboqs-js';
import { withBackend } from '../../lib/index.ts';
import { race } from './race.ts';

console.log(await race(withBackend('wasm'), liboqs, Number(process.argv[2]), `Node ${process.versions.node}`));
