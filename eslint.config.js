import { readFileSync } from 'node:fs';
import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import typescript from 'typescript-eslint';

const injected = 'internal/driver/page/injected/src';
const aliases = readFileSync(`${import.meta.dirname}/${injected}/aliases.d.ts`, 'utf8');
const clobberable = [...new Set(aliases.match(/(?<=\$)\w+/g))].map(property => ({
  property, allowObjects: ['range', 'textRange'], message: `A form's field can hide it: use $${property} (see clobbering.js).`,
}));

export default [
  { ignores: ['.tools/', 'bin/', '**/testdata/', '**/dist/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-shadow': 'error', 'max-len': ['error', { code: 140 }],
      'no-restricted-syntax': ['error', {
        selector: 'IfStatement > .test :matches(AssignmentExpression, UpdateExpression)',
        message: 'Change state in a statement of its own, not in the condition.',
      }],
    },
  },
  { files: [`${injected}/*.js`], rules: { 'no-restricted-properties': ['error', ...clobberable] } },
  // tsc checks the rest of these.
  { files: ['internal/**/*.ts'], languageOptions: { parser: typescript.parser }, rules: { 'no-undef': 'off', 'no-unused-vars': 'off' } },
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
