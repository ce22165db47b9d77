import type { Phrase } from '../base/words';

/** What can fire a trigger, by the parameter of `trigger add`, with an example of its value. */
export const causes = {
  every: { title: ['At an interval', '按间隔'], example: '15m' },
  cron: { title: ['On a cron schedule', '按 cron 计划'], example: '0 9 * * MON-FRI' },
  at: { title: ['Once, at a time', '在指定时间运行一次'], example: '2030-01-31 09:00' },
  url: { title: ['When the tab comes to an address', '当标签页到达某地址时'], example: '*/login' },
  appears: { title: ['When an element appears', '当元素出现时'], example: 'text=Session expired' },
  disappears: { title: ['When an element disappears', '当元素消失时'], example: '.spinner' },
  request: { title: ['When the page makes a request', '当页面发出请求时'], example: '*/api/orders' },
  menu: { title: ['From your browser’s context menu', '通过浏览器右键菜单'], example: 'Save this page' },
  shortcut: { title: ['On a shortcut, Alt+Shift and a digit', '通过快捷键 Alt+Shift+数字'], example: '1' },
  manual: { title: ['Only by hand', '仅手动'], example: '' },
} satisfies Record<string, { title: Phrase; example: string }>;

export type Cause = keyof typeof causes;
