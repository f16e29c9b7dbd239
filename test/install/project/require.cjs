require('./probe.js');

probe(require('pqmagic'), require('pqmagic/webcrypto')).then((result) => console.log(JSON.stringify(result)));
