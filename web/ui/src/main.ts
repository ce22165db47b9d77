import { createApp } from 'vue';
import '../../tokens.css';
import './base/base.css';
import { notify } from './base/notices';
import AppShell from './shell/AppShell.vue';

const app = createApp(AppShell);
// So a handler may simply await a command: a failure that it does not show itself is shown here.
app.config.errorHandler = thrown => { notify(thrown); };
app.mount('#app');
