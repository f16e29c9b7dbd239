const { writeFileSync } = require('node:fs');
require('./probe.js');

test('pqmagic answers', async () => {
  const result = await probe(require('pqmagic'), require('pqmagic/webcrypto'));
  expect(result.exchanged).toBe(true);
  writeFileSync(process.env.ANSWER_FILE, JSON.stringify(result));
});
