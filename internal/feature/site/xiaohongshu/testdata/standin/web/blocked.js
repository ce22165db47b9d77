import { $ } from './common.js';

$('#app').textContent = '安全限制';
