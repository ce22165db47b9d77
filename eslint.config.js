import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['.tools/', 'bin/', 'web/dist/', 'internal/feature/plugin/zod/dist/', '**/testdata/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-shadow': 'error' },
  },
  ...typescript.configs.strictTypeChecked.map(config => ({ ...config, files: ['web/**/*.ts', 'web/**/*.vue'] })),
  { files: ['web/**/*.ts'], languageOptions: { parserOptions: { projectService: true, extraFileExtensions: ['.vue'] } } },
  ...vue.configs['flat/essential'].map(config => ({ ...config, files: ['web/**/*.vue'] })),
  {
    files: ['web/**/*.vue'],
    languageOptions: { parserOptions: { parser: typescript.parser, projectService: true, extraFileExtensions: ['.vue'] } },
    // Text from pages and models is never markup.
    rules: { 'vue/no-v-html': 'error', 'vue/no-static-inline-styles': 'error' },
  },
];
