const { writeFileSync } = require('node:fs');
require('./exchange.js');

test('pqmagic/age answers', async () => {
  const age = require('pqmagic/age');
  expect(() => age.encrypt(new Uint8Array(1), [])).toThrow(require('pqmagic').PqError);
  writeFileSync(`${__dirname}/answer.age`, await exchange(age, require('./given.json')));
});
