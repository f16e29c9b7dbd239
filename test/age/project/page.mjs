import * as age from 'pqmagic/age';
import './exchange.js';

globalThis.answer = (given) => exchange(age, given);
