import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['.tools/', 'bin/', 'web/dist/', '**/testdata/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-shadow': 'error' },
  },
  ...typescript.configs.strictTypeChecked.map(config => ({ ...config, files: ['web/**/*.ts'] })),
  { files: ['web/**/*.ts'], languageOptions: { parserOptions: { projectService: true } } },
];
