<script setup lang="ts">
import { chosenLanguage, theme } from '../base/preferences';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { inExtension } from '../client/client';

const t = words({
  title: ['Settings', '设置'],
  appearance: ['Appearance', '外观'],
  theme: ['Theme', '主题'],
  language: ['Language', '语言'],
  auto: ['As the browser', '跟随浏览器'],
  light: ['Light', '浅色'],
  dark: ['Dark', '深色'],
  browser: ['This browser', '此浏览器'],
  limits: ['Stop all agents, or put sites off limits', '停止所有智能体，或设置禁止访问的网站'],
  engine: ['Everything else', '其他设置'],
  config: ['Browsers, proxies and limits are set in config.yaml, or at the command line:', '浏览器、代理和各项限制在 config.yaml 或命令行中设置：'],
});
</script>

<template>
  <div class="page">
    <h1>{{ t('title') }}</h1>
    <section class="card stack">
      <h2>{{ t('appearance') }}</h2>
      <div class="row">
        <UiField class="grow" :label="t('theme')">
          <select v-model="theme">
            <option v-for="choice in ['auto', 'light', 'dark'] as const" :key="choice" :value="choice">{{ t(choice) }}</option>
          </select>
        </UiField>
        <UiField class="grow" :label="t('language')">
          <select v-model="chosenLanguage">
            <option value="auto">{{ t('auto') }}</option>
            <option value="en" lang="en">English</option>
            <option value="zh" lang="zh-CN">简体中文</option>
          </select>
        </UiField>
      </div>
    </section>
    <section v-if="inExtension" class="card stack">
      <h2>{{ t('browser') }}</h2>
      <a href="../welcome.html" target="_blank">{{ t('limits') }}</a>
    </section>
    <section class="card stack">
      <h2>{{ t('engine') }}</h2>
      <p class="muted">{{ t('config') }}</p>
      <pre>deckhand config list</pre>
    </section>
  </div>
</template>
