import { answer } from './answer.mjs';

answer().then((result) => console.log(JSON.stringify(result)));
