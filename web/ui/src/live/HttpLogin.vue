<script setup lang="ts">
import { ref } from 'vue';
import UiButton from '../base/UiButton.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import type { Session, Tab } from './feed';

const props = defineProps<{ session: Session; tab: Tab }>();
const t = words({
  asks: ['{url} asks for a login', '{url} 要求登录'],
  username: ['User name', '用户名'],
  password: ['Password', '密码'],
  signIn: ['Sign in', '登录'],
});

const username = ref('');
const password = ref('');
const { busy, error, attempt } = useAttempt();
const signIn = () =>
  attempt(() => call('live auth', { id: props.session.id, tab: props.tab.index, username: username.value, password: password.value }));
</script>

<template>
  <form class="card stack" @submit.prevent="signIn">
    <p class="clipped">{{ t('asks', { url: tab.url }) }}</p>
    <div class="row wrap">
      <input v-model="username" class="grow" :aria-label="t('username')" :placeholder="t('username')" autocomplete="off">
      <input v-model="password" class="grow" type="password" :aria-label="t('password')" :placeholder="t('password')" autocomplete="off">
      <UiButton kind="primary" submit :busy="busy">{{ t('signIn') }}</UiButton>
    </div>
    <UiError :error="error" />
  </form>
</template>

<style scoped>
form { padding: var(--space-3); }
</style>
