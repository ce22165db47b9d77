<script setup lang="ts">
// Edges may meet a node on any side. On a step, the person can pull one from the bottom and from the right.
import { Handle, Position } from '@vue-flow/core';
import { words } from '../base/words';

defineProps<{ pullable?: boolean }>();
const t = words({
  bottom: ['Drag to the step that comes next', '拖到下一个步骤'], right: ['Drag to the step that follows an error', '拖到出错时执行的步骤'],
});
</script>

<template>
  <Handle
    v-for="side in [Position.Top, Position.Left, Position.Right]" :id="`to-${side}`" :key="side" type="target" :position="side"
    :connectable="false"
  />
  <Handle id="from-left" type="source" :position="Position.Left" :connectable="false" />
  <Handle
    id="from-bottom" type="source" :position="Position.Bottom" :connectable="pullable" :class="{ grip: pullable }" :title="t('bottom')"
  />
  <Handle
    id="from-right" type="source" :position="Position.Right" :connectable="pullable" :class="{ 'grip bad': pullable }" :title="t('right')"
  />
</template>
