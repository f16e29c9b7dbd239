{
  'variables': {
    'pq_flags': ['<!@(node scripts/build/sources.js --gyp flags)'],
    'pq_c_flags': ['<!@(node scripts/build/sources.js --gyp c-flags)'],
    'pq_cxx_flags': ['<!@(node scripts/build/sources.js --gyp cxx-flags)'],
  },
  'targets': [{
    'target_name': 'pqmagic',
    'include_dirs': ['native', '<!(node -p "require(\'node-addon-api\').include_dir")'],
    'defines': ['<!@(node scripts/build/sources.js --gyp defines)'],
    # Node's own settings would cost Keccak a register.
    'cflags!': ['-fno-omit-frame-pointer'],
    'cflags': ['<@(pq_flags)'],
    'cflags_c': ['<@(pq_c_flags)'],
    'cflags_cc': ['<@(pq_cxx_flags)'],
    'xcode_settings': {
      'GCC_C_LANGUAGE_STANDARD': 'c11',
      'OTHER_CFLAGS': ['<@(pq_flags)'],
      'OTHER_CPLUSPLUSFLAGS': ['<@(pq_flags)', '<@(pq_cxx_flags)'],
    },
    'conditions': [
      ['OS=="win"', {
        'sources': ['<!@(node scripts/build/sources.js --gyp msvc-sources)'],
        'msvs_settings': {'VCCLCompilerTool': {'LanguageStandard_C': 'stdc11'}},
      }, {
        'sources': ['<!@(node scripts/build/sources.js --gyp sources)'],
      }],
    ],
  }],
}
