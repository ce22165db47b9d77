<script setup lang="ts">
import { legible } from '../base/legible';
import UiDialog from '../base/UiDialog.vue';
import { words } from '../base/words';
import { call } from '../client/client';
import { useAttempt, useLoaded } from '../client/loading';
import { refreshApprovals } from '../live/approvals';
import type { Script } from './userscripts';

const props = defineProps<{ id: string }>();
const emit = defineEmits<{ close: [] }>();
const t = words({
  title: ['Review “{name}”', '审阅“{name}”'],
  approve: ['Approve', '批准'],
  warning: [
    'Once approved, it runs by itself on these pages, and can read and change all that is on them:', '批准后，它会自动在以下页面运行，并能读取和更改其中的所有内容：',
  ],
  except: ['except', '排除'],
  source: ['Source', '源码'],
});
const { value: script, error: unread, reload } = useLoaded(() => call<Script>('userscript get', { id: props.id }));
const { busy, error, attempt } = useAttempt();

async function approve(): Promise<void> {
  if (!script.value) return;
  // The revision is the one that was shown. If an agent has changed it since, the person gets to read that.
  await call('userscript approve', { id: props.id, revision: script.value.revision }).finally(reload);
  emit('close');
  await refreshApprovals();
}
</script>

<template>
  <UiDialog
    wide :title="t('title', { name: script?.name ?? '' })" :action="script && t('approve')" :busy="busy" :error="error ?? unread"
    @close="emit('close')" @submit="attempt(approve)"
  >
    <template v-if="script">
      <div class="banner warn">
        <div>
          <p>{{ t('warning') }}</p>
          <p class="code">{{ legible(script.matches.join(' ')) }}<template
            v-if="script.excludes.length"
          > ({{ t('except') }} {{ legible(script.excludes.join(' ')) }})</template></p>
        </div>
      </div>
      <p class="row wrap">
        <span v-for="fact in [script.sourceType, script.world, script.runAt]" :key="fact" class="badge">{{ fact }}</span>
      </p>
      <pre tabindex="0" role="region" :aria-label="t('source')">{{ legible(script.script) }}</pre>
    </template>
  </UiDialog>
</template>

<style scoped>
pre { max-height: 50dvh; overflow: auto; }
</style>
