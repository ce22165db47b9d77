<script setup lang="ts">
import { shallowRef } from 'vue';
import { confirm } from '../base/confirm';
import UiButton from '../base/UiButton.vue';
import UiEmpty from '../base/UiEmpty.vue';
import UiError from '../base/UiError.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useLoaded } from '../client/loading';
import SecretDialog from './SecretDialog.vue';
import { listSecrets, type Secret, secretPrefix } from './secrets';

const t = words({
  store: ['Store a secret', '存储密钥'],
  none: ['No secrets', '没有密钥'],
  noneText: [
    'A secret is a password or a code that agents and flows can type into its own site, and never read.',
    '密钥是密码或验证码。智能体和流程只能把它输入到指定网站，无法读取。',
  ],
  totp: ['One-time codes', '一次性验证码'],
  command: ['From a command', '来自命令'],
  http: ['HTTP login of {username}', '{username} 的 HTTP 认证'],
  replaceIt: ['Replace {name}', '替换 {name}'],
  deleteIt: ['Delete {name}', '删除 {name}'],
  needed: ['Flows that name it will no longer run.', '引用它的流程将无法运行。'],
});
const { value: secrets, error, reload } = useLoaded(listSecrets);
const dialog = shallowRef<{ secret?: Secret }>();

async function remove({ name }: Secret): Promise<void> {
  if (await confirm({ title: t('deleteIt', { name }), text: t('needed'), action: t('delete'), danger: true })) {
    await call('secret delete', { name }).finally(reload);
  }
}
</script>

<template>
  <div><UiButton kind="primary" icon="plus" @click="dialog = {}">{{ t('store') }}</UiButton></div>
  <UiError :error="error" @retry="reload" />
  <ul v-if="secrets?.length" class="card list">
    <li v-for="secret in secrets" :key="secret.name" class="row">
      <div class="grow">
        <p class="row wrap">
          <b>{{ secret.name }}</b>
          <span v-if="secret.totp" class="badge">{{ t('totp') }}</span>
          <span v-if="secret.from_command" class="badge">{{ t('command') }}</span>
          <span v-if="secret.username" class="badge">{{ t('http', { username: secret.username }) }}</span>
        </p>
        <p class="muted small">{{ secret.domains.join(', ') }} · <code>{{ secretPrefix + secret.name }}</code></p>
      </div>
      <UiButton kind="quiet" icon="edit" :label="t('replaceIt', { name: secret.name })" @click="dialog = { secret }" />
      <UiButton kind="quiet" icon="trash" :label="t('deleteIt', { name: secret.name })" @click="remove(secret)" />
    </li>
  </ul>
  <UiEmpty v-else-if="secrets" icon="key" :title="t('none')" :text="t('noneText')" />
  <SecretDialog v-if="dialog" :secret="dialog.secret" @close="dialog = undefined" @stored="reload" />
</template>
