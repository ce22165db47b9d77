<script setup lang="ts">
import { reactive } from 'vue';
import { confirm } from '../base/confirm';
import { notify } from '../base/notices';
import UiDialog from '../base/UiDialog.vue';
import UiField from '../base/UiField.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt } from '../client/loading';
import { listSecrets, type Secret } from './secrets';

/** `secret` is the one to replace, or what is known of one that a flow lacks. */
const props = defineProps<{ secret?: Secret }>();
const emit = defineEmits<{ close: []; stored: [] }>();
const t = words({
  title: ['Store a secret', '存储密钥'],
  store: ['Store', '存储'],
  nameHint: ['Agents and flows name it as secret:NAME, and never read it.', '智能体和流程以 secret:名称 引用它，但无法读取它的值。'],
  domains: ['Sites', '网站'],
  domainsHint: ['Where it may be typed, subdomains included. Separate several with commas.', '允许输入它的域名（含子域名），多个用逗号分隔。'],
  kind: ['Kind', '类型'],
  password: ['A password or token', '密码或令牌'],
  totp: ['The seed of one-time codes', '一次性验证码的种子'],
  http: ['The password of an HTTP login', 'HTTP 认证的密码'],
  command: ['A command that prints it', '由命令输出'],
  value: ['Value', '值'],
  line: ['Command', '命令'],
  lineHint: ['It runs at each use, so that no value is stored.', '每次使用时运行，因此不存储任何值。'],
  username: ['User name', '用户名'],
  replaceIt: ['Replace the secret {name}?', '替换密钥 {name}？'],
  replace: ['Replace', '替换'],
  stored: ['Stored {name}.', '已存储 {name}。'],
});
const kinds = ['password', 'totp', 'http', 'command'] as const;

const { name = '', domains = [], username = '', totp, from_command } = props.secret ?? {};
const form = reactive({
  name, domains: domains.join(', '), username, value: '', command: '', totp: !!totp,
  kind: from_command ? 'command' : totp ? 'totp' : username ? 'http' : 'password',
});
const { busy, error, attempt } = useAttempt();

async function store(): Promise<void> {
  const isTaken = form.name !== name && (await listSecrets()).some(other => other.name === form.name);
  if (isTaken && !await confirm({ title: t('replaceIt', { name: form.name }), action: t('replace'), danger: true })) return;
  const { kind } = form;
  await call('secret set', {
    name: form.name, domain: form.domains.split(/[\s,，]+/).filter(Boolean),
    ...kind === 'command' ? { command: form.command, totp: form.totp } : { value: form.value, totp: kind === 'totp' },
    username: kind === 'http' || kind === 'command' ? form.username : undefined,
  });
  notify(t('stored', { name: form.name }));
  emit('stored');
  emit('close');
}
</script>

<template>
  <UiDialog :title="t('title')" :action="t('store')" :busy="busy" :error="error" @close="emit('close')" @submit="attempt(store)">
    <UiField :label="t('name')" :hint="t('nameHint')"><input v-model.trim="form.name" :readonly="!!secret" required></UiField>
    <UiField :label="t('domains')" :hint="t('domainsHint')"><input v-model="form.domains" placeholder="shop.example" required></UiField>
    <UiField :label="t('kind')">
      <select v-model="form.kind"><option v-for="kind in kinds" :key="kind" :value="kind">{{ t(kind) }}</option></select>
    </UiField>
    <UiField v-if="form.kind === 'http' || form.kind === 'command' && username" :label="t('username')">
      <input v-model="form.username" autocomplete="off" :required="form.kind === 'http'">
    </UiField>
    <template v-if="form.kind === 'command'">
      <UiField :label="t('line')" :hint="t('lineHint')">
        <input v-model="form.command" class="code" placeholder="op read op://work/shop/password" spellcheck="false" required>
      </UiField>
      <label class="row"><input v-model="form.totp" type="checkbox">{{ t('totp') }}</label>
    </template>
    <UiField v-else :label="t('value')">
      <input v-model="form.value" type="password" autocomplete="new-password" :autofocus="!!secret" required>
    </UiField>
  </UiDialog>
</template>
