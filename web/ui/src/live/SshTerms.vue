<script setup lang="ts">
import { legible } from '../base/legible';
import { words } from '../base/words';
import type { SshRequest } from './approvals';

defineProps<{ details: SshRequest['details'] }>();
const t = words({
  user: ['It runs as {user}.', '将以 {user} 身份运行。'],
  sudo: ['It will run under {prefix}.', '将通过 {prefix} 提权运行。'],
  partSudo: ['{program} will run under {prefix}.', '{program} 将通过 {prefix} 提权运行。'],
  rule: ['It is refused by {rule}.', '它目前被规则 {rule} 拒绝。'],
  outside: ['It may then reach outside the allowed folders.', '批准后，它可以访问允许范围之外的文件夹。'],
  minutes: ['Uses: {uses}, within {time} min.', '可使用 {uses} 次，{time} 分钟内有效。'],
  seconds: ['Uses: {uses}, within {time} s.', '可使用 {uses} 次，{time} 秒内有效。'],
  note: ['The agent’s note:', '智能体的说明：'],
});

function sudoNotice(line: string): string {
  const [, program, prefix] = /^(.*?) will run under (.*)\.$/.exec(line) ?? [];
  return program && prefix ? t(program === 'It' ? 'sudo' : 'partSudo', { program, prefix }) : line;
}

const terms = ({ uses, seconds }: SshRequest['details']) =>
  seconds % 60 ? t('seconds', { uses, time: seconds }) : t('minutes', { uses, time: seconds / 60 });
</script>

<template>
  <pre>{{ legible(details.command) }}</pre>
  <p v-for="line in details.sudo?.trim().split('\n')" :key="line" class="toned"><b>{{ legible(sudoNotice(line)) }}</b></p>
  <p class="muted">
    {{ t('user', { user: details.user }) }} {{ details.rule ? t('rule', { rule: details.rule }) : t('outside') }} {{ terms(details) }}
  </p>
  <p v-if="details.note" class="muted">{{ t('note') }} <q>{{ legible(details.note) }}</q></p>
</template>
