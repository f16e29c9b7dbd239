import * as pqmagic from 'pqmagic';
import * as webcrypto from 'pqmagic/webcrypto';
import './probe.js';

export const answer = () => probe(pqmagic, webcrypto).catch(({ code, message }) => ({ code, message }));
