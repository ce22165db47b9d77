<script setup lang="ts">
import { ref } from 'vue';
import { legible } from '../base/legible';
import { notify } from '../base/notices';
import { href } from '../base/route';
import { useSettling } from '../base/timing';
import UiButton from '../base/UiButton.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { asking } from '../chat/list';
import { call } from '../client/client';
import ScriptReview from '../managers/ScriptReview.vue';
import { approvals, refreshApprovals } from './approvals';
import SshTerms from './SshTerms.vue';

const t = words({
  title: ['Waiting for your approval', '等待你批准'],
  ssh: ['An agent asks to run a command on {host}', '智能体请求在 {host} 上运行命令'],
  userscript: ['An agent wrote the userscript “{name}”', '智能体编写了用户脚本“{name}”'],
  chat: ['The agent in “{title}” asks to use a tool', '对话“{title}”中的智能体请求使用工具'],
  approve: ['Approve', '批准'],
  refuse: ['Refuse', '拒绝'],
  review: ['Review', '审阅'],
  approved: ['Approved. Tell the agent to run it again.', '已批准。请让智能体重新运行。'],
});
const reviewed = ref<string>();
const settling = useSettling(() => approvals.value.map(({ id }) => id).join());

async function answer(id: string, yes: boolean): Promise<void> {
  await call('ssh answer', { id, answer: yes ? 'yes' : 'no' }).finally(refreshApprovals);
  if (yes) notify(t('approved'));
}

async function decline(id: string): Promise<void> {
  await call('userscript disable', { id }).finally(refreshApprovals);
}
</script>

<template>
  <section v-if="approvals.length || asking.length" class="stack" :aria-label="t('title')">
    <article v-for="approval in approvals" :key="approval.id" class="card approval warn">
      <div class="stack tight grow">
        <h2 class="row">
          <UiIcon name="shield" class="toned" />
          {{ approval.kind === 'ssh' ? t('ssh', { host: approval.host_id }) : t('userscript', { name: legible(approval.name) }) }}
        </h2>
        <SshTerms v-if="approval.kind === 'ssh'" :details="approval.details" />
        <p v-else class="muted code">{{ legible(approval.matches.join(' ')) }}</p>
      </div>
      <div v-if="approval.kind === 'ssh'" class="row">
        <UiButton :disabled="settling" @click="answer(approval.id, false)">{{ t('refuse') }}</UiButton>
        <UiButton kind="primary" :disabled="settling" @click="answer(approval.id, true)">{{ t('approve') }}</UiButton>
      </div>
      <div v-else class="row">
        <UiButton :disabled="settling" @click="decline(approval.id)">{{ t('refuse') }}</UiButton>
        <UiButton kind="primary" @click="reviewed = approval.id">{{ t('review') }}</UiButton>
      </div>
    </article>
    <article v-for="{ id, title } in asking" :key="id" class="card approval short warn">
      <h2 class="row grow"><UiIcon name="shield" class="toned" />{{ t('chat', { title }) }}</h2>
      <a class="button primary" :href="href('chat', id)">{{ t('review') }}</a>
    </article>
    <ScriptReview v-if="reviewed" :id="reviewed" @close="reviewed = undefined" />
  </section>
</template>

<style scoped>
.approval {
  display: flex; flex-wrap: wrap; align-items: end; justify-content: end; gap: var(--space-3); border-color: var(--color-warning);
}
.short { align-items: center; }
.approval > .grow { flex-basis: 280px; }
h2 { font-size: var(--text-body); }
</style>
