import { createRoot } from 'react-dom/client';
import { mount } from 'svelte';
import { createApp } from 'vue';
import Badge from './Badge.svelte';
import Basket from './Basket.vue';
import { Price } from './Price.jsx';

createRoot(document.getElementById('react')).render(<Price count={3} />);
createApp(Basket, { count: 3 }).mount('#vue');
mount(Badge, { target: document.getElementById('svelte'), props: { count: 3 } });
