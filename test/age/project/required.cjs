require('./exchange.js');

exchange(require('pqmagic/age'), require('./given.json')).then(console.log);
