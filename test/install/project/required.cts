import { ml_dsa65 } from 'pqmagic';

export const makeKey = () => ml_dsa65.generateKey();
