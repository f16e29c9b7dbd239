// Comes before any TypeScript in a fresh clone, since tsx is itself a dependency.
import { installDependencies } from './dependencies.js';

installDependencies('.');
