import { answer } from './answer.mjs';

answer().then((result) => postMessage(result));
