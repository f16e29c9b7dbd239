/**
 * The oldest browsers that the build is for: scripts/build/bundle.ts lowers the syntax to theirs. Chrome compiled no
 * more than 4 KB synchronously in a page before 115, Firefox 93 has all of ES2022, and Safari 16.4 brought SIMD.
 */
export const OLDEST_BROWSERS = 'Chrome 115, Firefox 93, Safari 16.4';
