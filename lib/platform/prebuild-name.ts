/** A prebuild's path below prebuilds/. `@electron/rebuild` knows these names, and compiles a package that has others. */
export function prebuildName(platform: string, arch: string, musl: boolean): string {
  return `${platform}-${arch}/node.napi${arch === 'arm64' ? '.armv8' : ''}${musl ? '.musl' : ''}.node`;
}
