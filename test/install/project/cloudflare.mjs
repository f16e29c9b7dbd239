import { answer } from './answer.mjs';

export default { test: async () => console.log(`answer ${JSON.stringify(await answer())}`) };
