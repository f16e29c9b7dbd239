// A Vitest reporter that gives the runner of the mutants only what failed and why. Vitest's own output also has file
// names and lines of source, in which almost any complaint could be found.
import type { Reporter, TestModule } from 'vitest/node';

export const MARK = 'outcome: ';

export default class implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const results = modules.flatMap(({ children }) => [...children.allTests()].map((test) => test.result()));
    const groups = modules.flatMap((module) => [module, ...module.children.allSuites()]);
    const errors = [...groups.flatMap((group) => group.errors()), ...results.flatMap(({ errors = [] }) => errors)];
    const passed = results.filter(({ state }) => state === 'passed').length;
    const complaints = errors.map(({ message, diff = '' }) => `${message}\n${diff}`);
    console.log(`\n${MARK}${JSON.stringify({ passed, complaints })}`);
  }
}
