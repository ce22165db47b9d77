// For ESLint, whose type checker does not read .vue files. vue-tsc knows their real types.
declare module '*.vue' {
  import type { Component } from 'vue';
  const component: Component;
  export default component;
}
