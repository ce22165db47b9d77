import { $, get } from './common.js';
import { main, state } from './shell.js';

const KINDS = { mentions: '评论和@', likes: '赞和收藏', connections: '新增关注' };

async function show(kind) {
  const reply = await get(`/api/sns/web/v1/you/${kind}`, {});
  if (!reply) return;
  state.notification.notificationMap.value[kind] = reply;
  $('.messages').textContent = reply.messageList.map(message => message.title).join('\n');
}

main.innerHTML = Object.entries(KINDS).map(([kind, label]) => `<div class="reds-tab-item" data-kind="${kind}">${label}</div>`).join('') +
  '<div class="messages"></div>';
main.onclick = event => event.target.dataset.kind && show(event.target.dataset.kind);
show('mentions');
