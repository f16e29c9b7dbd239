import { BACKEND_NAMES, Status } from './abi.ts';
import type { Addon } from './addon.ts';
import { addonFiles } from './files.ts';

const EXTERNAL = "mark it as external (in Next.js, serverExternalPackages: ['pqmagic'])";
const COMPILE = 'To compile one, run `npm rebuild pqmagic` with a C++ compiler and scripts allowed';

/** What Node and Deno call a refusal to load any addon, and how it is lifted. */
const REFUSALS: Record<string, string> = {
  ERR_DLOPEN_DISABLED: 'drop --no-addons, or under --permission add --allow-addons',
  NotCapable: 'run Deno with --allow-ffi',
};

/** The loaders' words for a shortage that may pass. They come with no error number. */
const SHORTAGE = /too many open files|no file descriptors|(allocate|out of|enough) memory|failed to map|insufficient/i;

function open(path: string): Addon {
  const loaded = { exports: {} as Addon };
  // Bundlers would follow a `require`, and fail on the binary.
  process.dlopen(loaded, path);
  const addon = loaded.exports;
  // The next file may be sound.
  if (!BACKEND_NAMES.some((_, id) => addon.open?.(id, 0) === Status.ok))
    throw new Error(`${path} failed its self-test`);
  return addon;
}

/** The loader's own words for a missing file differ by system and language. False where there is no way to ask. */
function isMissing(path: string): boolean {
  try {
    return !process.getBuiltinModule('node:fs').existsSync(path);
  } catch {
    return false;
  }
}

/** The addon's exports. Throws an Error that says why if there are none, and what to change. */
export function loadAddon(): Addon {
  if (typeof process === 'undefined' || typeof process.dlopen !== 'function') {
    throw new Error('this runtime cannot load native addons');
  }
  const places = addonFiles();
  if (!places) throw new Error(`pqmagic has been bundled without its addon; for native speed, ${EXTERNAL}`);

  const failures: [path: string, message: string][] = [];
  for (const path of places.files) {
    try {
      return open(path);
    } catch (error) {
      // The caller's stack ran out, which says nothing of the file.
      if (error instanceof RangeError) throw error;
      const { code, name, message } = error as Error & { code?: string };
      const remedy = REFUSALS[code ?? name];
      if (remedy) throw new Error(`native addons are not allowed here; for native speed, ${remedy}`);
      if (SHORTAGE.test(message)) {
        const advice = 'Raise the limit on open files or memory, and see that its disk is not mounted noexec';
        throw Object.assign(new Error(`the addon could not be loaded just now: ${message}. ${advice}`), {
          passing: true,
        });
      }
      failures.push([path, message]);
    }
  }

  const causes = failures.filter(([path]) => !isMissing(path)).map(([, message]) => message);
  const absence = isMissing(places.folder)
    ? `${places.folder} is missing. Deploy it with the rest of pqmagic, or ${EXTERNAL}`
    : `${places.folder} has none for this system`;
  throw new Error(`no addon loads on ${process.platform}-${process.arch}: ${causes.join('; ') || absence}. ${COMPILE}`);
}
