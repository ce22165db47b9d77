<script setup lang="ts">
import '@vue-flow/core/dist/style.css';
import { type NodeDragEvent, useVueFlow, VueFlow } from '@vue-flow/core';
import { computed, ref, watch } from 'vue';
import { notify } from '../base/notices';
import UiButton from '../base/UiButton.vue';
import UiIcon from '../base/UiIcon.vue';
import { words } from '../base/words';
import { conditionOf, controlWords, detailOf, titleOf } from './catalogue';
import type { Draft, Path } from './draft';
import { graphOf, sizes } from './graph';
import NodeHandles from './NodeHandles.vue';
import { canMove, connect, keyOf, listOf, move, numberOf, pathOf, placeOf, type Step } from './steps';

const props = defineProps<{ draft: Draft; faulty?: string; commit: () => boolean }>();
/** A step's key, or start for the flow itself. */
const selected = defineModel<string>();
const emit = defineEmits<{ add: [gap: Path] }>();
const t = words({
  start: ['Start', '开始'],
  end: ['End', '结束'],
  addAt: ['Add a step at {place}', '在位置 {place} 添加步骤'],
  onlyIf: ['if', '如果'],
  zoomIn: ['Zoom in', '放大'],
  zoomOut: ['Zoom out', '缩小'],
  fit: ['Show the whole flow', '显示整个流程'],
  sameList: ['An edge leads to a step of the same list, or to the end.', '连线只能指向同一列表中的步骤，或指向结束。'],
});
const reach = 150;
const [leastZoom, legibleZoom] = [0.2, 0.85];

const flow = useVueFlow();
const graph = computed(() => graphOf(props.draft.doc.value));
const gapOf = (id: string) => pathOf(id.slice('gap:'.length));
const stepOf = (data: unknown) => (data as () => Step)();
const redraw = () => {
  flow.setNodes(graph.value.nodes.map(node => ({ ...node, position: { ...node.position } })));
  flow.setEdges(graph.value.edges);
};
watch(graph, redraw, { immediate: true });

/** Shows the whole flow, but for what would make it smaller than `least`. Then the top of its first column is what shows. */
async function frame(least: number): Promise<void> {
  const [{ bounds }, room] = [graph.value, flow.dimensions.value];
  const zoom = Math.max(Math.min(1, room.width / bounds.width, room.height / bounds.height), least);
  await flow.setViewport({ x: Math.max(room.width - bounds.width * zoom, 0) / 2 - bounds.x * zoom, y: -bounds.y * zoom, zoom });
}

flow.onPaneReady(() => void frame(legibleZoom).then(() => { reveal(selected.value); }));
watch(() => flow.dimensions.value.width, (now, before) => {
  if (before) flow.panBy({ x: (now - before) / 2, y: 0 });
});
watch([selected, () => flow.dimensions.value.height], () => { reveal(selected.value); }, { flush: 'post' });

function reveal(id?: string): void {
  const node = graph.value.nodes.find(one => one.id === id);
  if (!node) return;
  const [{ x, y, zoom }, room, size] = [flow.viewport.value, flow.dimensions.value, sizes[node.type as keyof typeof sizes]];
  const shift = (from: number, length: number, most: number) => Math.max(16 - from, 0) || Math.min(most - 16 - from - length, 0);
  flow.panBy({
    x: shift(node.position.x * zoom + x, size.width * zoom, room.width),
    y: shift(node.position.y * zoom + y, size.height * zoom, room.height),
  });
}

/** The gap that would take what is being dragged. */
const aimed = ref<string>();

/** Marks and returns the gap nearest to a pointer, if one is within reach. */
function aim(pointer?: { clientX: number; clientY: number }, fits: (gap: Path) => boolean = () => true): Path | undefined {
  const isOver = pointer && document.elementFromPoint(pointer.clientX, pointer.clientY)?.closest('.canvas');
  const at = isOver ? flow.screenToFlowCoordinate({ x: pointer.clientX, y: pointer.clientY }) : { x: Infinity, y: Infinity };
  const [nearest] = graph.value.nodes
    .filter(node => node.type === 'gap')
    .map(({ id, position }) => ({
      id, distance: Math.hypot(position.x + sizes.gap.width / 2 - at.x, position.y + sizes.gap.height / 2 - at.y),
    }))
    .sort((a, b) => a.distance - b.distance);
  aimed.value = nearest && nearest.distance < reach && fits(gapOf(nearest.id)) ? nearest.id : undefined;
  return aimed.value ? gapOf(aimed.value) : undefined;
}
defineExpose({ aim });

const pointerOf = (event: MouseEvent | TouchEvent) => 'changedTouches' in event ? event.changedTouches[0] : event;
const aimStep = ({ event, node }: NodeDragEvent) => aim(pointerOf(event), gap => canMove(pathOf(node.id), gap));
flow.onNodeDrag(aimStep);
flow.onNodeDragStop(drag => {
  const gap = aimStep(drag);
  aim();
  if (gap && props.commit()) props.draft.edit(doc => { selected.value = keyOf(move(doc, pathOf(drag.node.id), gap)); });
  redraw();
});

let pulled: { from: Path; edge: 'next' | 'on_error' } | undefined;
flow.onConnectStart(({ nodeId = '', handleId }) => {
  pulled = { from: pathOf(nodeId), edge: handleId === 'from-right' ? 'on_error' : 'next' };
});
// An edge may be dropped anywhere on a node, and not only on a handle.
flow.onConnectEnd(event => {
  const pointer = event && pointerOf(event);
  const id =
    pointer &&
    document
      .elementsFromPoint(pointer.clientX, pointer.clientY)
      .map(element => element.closest('.vue-flow__node'))
      .find(Boolean)
      ?.getAttribute('data-id');
  if (!pulled || !id || id === keyOf(pulled.from) || id.startsWith('gap:')) return;
  const [{ from, edge }, to] = [pulled, pathOf(id)];
  if (id !== 'end' && keyOf(listOf(to)) !== keyOf(listOf(from))) {
    notify(new Error(t('sameList')));
    return;
  }
  const followsAnyway = edge === 'next' && placeOf(to) === placeOf(from) + 1;
  props.draft.edit(doc => { connect(doc, from, edge, id === 'end' ? id : followsAnyway ? '' : to); });
});
</script>

<template>
  <div class="canvas">
    <VueFlow
      :nodes-focusable="false" :edges-focusable="false" :elements-selectable="false" :delete-key-code="null" :pan-activation-key-code="null"
      :connect-on-click="false"
      :zoom-on-double-click="false" :node-drag-threshold="4" :min-zoom="leastZoom" :max-zoom="1.5" disable-keyboard-a11y pan-on-scroll
      :pan-on-scroll-speed="1" @pane-click="selected = undefined"
    >
      <template #node-step="{ id, data }">
        <button
          type="button" class="step" :class="{ control: controlWords[stepOf(data).action], faulty: id === faulty }"
          :aria-pressed="id === selected"
          @click="selected = id" @keyup.tab="reveal(id)"
        >
          <span class="row">
            <span class="muted small">{{ numberOf(pathOf(id)) }}</span>
            <b>{{ titleOf(stepOf(data).action) }}</b>
            <span
              v-if="stepOf(data).action !== 'then' && stepOf(data).get('if')" class="badge warn clipped"
            >{{ t('onlyIf') }} {{ conditionOf(stepOf(data).get('if')) }}</span>
            <UiIcon v-if="id === faulty" name="alert" class="bad toned" />
          </span>
          <span class="clipped muted small">{{ detailOf(stepOf(data)) }}</span>
        </button>
        <NodeHandles pullable />
      </template>
      <template #node-gap="{ id }">
        <button
          type="button" class="gap" :class="{ aimed: id === aimed }" :aria-label="t('addAt', { place: numberOf(gapOf(id)) })"
          @click="emit('add', gapOf(id))" @keyup.tab="reveal(id)"
        >
          <UiIcon name="plus" />
        </button>
        <NodeHandles />
      </template>
      <template #node-terminal="{ id }">
        <button
          v-if="id === 'start'" type="button" class="terminal" :aria-pressed="id === selected" @click="selected = id"
          @keyup.tab="reveal(id)"
        >{{ t('start') }}</button>
        <p v-else class="terminal">{{ t('end') }}</p>
        <NodeHandles />
      </template>
    </VueFlow>
    <div class="zoom">
      <UiButton icon="plus" repeats :label="t('zoomIn')" @click="flow.zoomIn()" />
      <UiButton icon="minus" repeats :label="t('zoomOut')" @click="flow.zoomOut()" />
      <UiButton icon="fit" :label="t('fit')" @click="frame(leastZoom)" />
    </div>
  </div>
</template>

<style scoped>
.canvas { position: relative; min-height: 0; background: radial-gradient(var(--color-border) 1px, transparent 1px) 0 0 / 20px 20px; }
.zoom { position: absolute; bottom: var(--space-2); right: var(--space-2); display: flex; gap: var(--space-1); }
.step, .gap, .terminal {
  display: grid; width: 100%; height: 100%; border: 1px solid var(--color-border); background: var(--color-surface); color: inherit;
  font: inherit; pointer-events: all;
}
.step {
  grid-template-columns: minmax(0, 1fr); align-content: center; padding: 0 var(--space-3); border-radius: var(--radius-card);
  box-shadow: 0 1px 3px var(--color-border); text-align: start; white-space: nowrap; cursor: inherit;
}
.step b { font-weight: 600; }
.step .badge { flex: 0 1 auto; }
.step.control { border-color: var(--color-warning); }
.step.faulty { border-color: var(--color-danger); }
.terminal { place-items: center; border-radius: var(--control-height); background: var(--color-hover); font-weight: 600; }
[aria-pressed="true"], .step[aria-pressed="true"] { border-color: var(--color-accent); box-shadow: 0 0 0 1px var(--color-accent); }
.gap { place-items: center; padding: 0; border-radius: 50%; color: var(--color-muted); font-size: var(--text-small); cursor: pointer; }
.gap:hover, .gap.aimed { border-color: var(--color-accent); background: var(--color-accent); color: var(--color-on-accent); }
.gap.aimed { box-shadow: 0 0 0 8px var(--color-accent-wash); }

:deep(.vue-flow) { overflow: clip; }
:deep(.vue-flow__node.dragging) { z-index: 10 !important; opacity: 0.7; }
:deep(.vue-flow__handle) { width: 1px; min-width: 0; height: 1px; min-height: 0; }
:deep(.grip::after) {
  position: absolute; inset: -6px; border: 2px solid var(--tone, var(--color-field-border)); border-radius: 50%;
  background: var(--color-surface); content: ""; opacity: 0;
}
:deep(.vue-flow__node:is(:hover, :has([aria-pressed="true"])) .grip::after) { opacity: 1; }
:deep(.vue-flow__edge) { --line: var(--color-field-border); pointer-events: none; }
:deep(.vue-flow__edge.condition) { --line: var(--color-warning); }
:deep(.vue-flow__edge.error) { --line: var(--color-danger); }
:deep(.vue-flow__edge.error .vue-flow__edge-path) { stroke-dasharray: 5 4; }
:deep(.vue-flow__edge .vue-flow__edge-path), :deep(.vue-flow__connection-path) {
  stroke: var(--line, var(--color-accent)); stroke-width: 1.5;
}
:deep(.vue-flow__edge-textbg) { fill: var(--color-page); }
:deep(.vue-flow__edge-text) { fill: var(--line); font-size: var(--text-small); font-weight: 600; }
</style>
