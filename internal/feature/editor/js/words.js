/** What the overlay says, in English and in Chinese. */
const WORDS = {
  title: ['Visual editor', '可视化编辑器'],
  undo: ['Undo', '撤销'],
  redo: ['Redo', '重做'],
  close: ['Close', '关闭'],
  dock: ['Move this panel', '移动此面板'],
  browse: ['Use the page', '操作页面'],
  parent: ['Parent', '父元素'],
  child: ['First child', '第一个子元素'],
  next: ['Next element', '下一个元素'],
  hint: ['Click an element to select it. Drag it to move it, and its handles to resize it.', '点击元素即可选中。拖动元素可移动，拖动控点可调整大小。'],
  text: ['Text', '文本'],
  classes: ['Classes', '类名'],
  width: ['Width', '宽度'],
  height: ['Height', '高度'],
  margin: ['Margin', '外边距'],
  padding: ['Padding', '内边距'],
  'font-size': ['Font size', '字号'],
  'font-weight': ['Weight', '字重'],
  color: ['Colour', '文字颜色'],
  'background-color': ['Background', '背景色'],
  'border-radius': ['Corners', '圆角'],
  translate: ['Offset', '位移'],
  choose: ['Choose: ', '选择：'],
  css: ['Any other CSS', '其他 CSS'],
  note: ['Note for the agent', '给智能体的说明'],
  apply: ['Apply to code', '应用到代码'],
  keep: ['Keep as userscript', '存为用户脚本'],
  count: ['Changed elements: ', '已更改的元素：'],
  working: ['One moment…', '请稍候…'],
  sent: ['Sent to the agent. Follow it in deckhand\'s Chat.', '已发送给智能体，可在 deckhand 的对话中查看进展。'],
  offered: ['The changes wait in deckhand\'s Chat. Open it, check the project folder, and send.', '更改已放入 deckhand 的对话。请打开对话，确认项目文件夹后发送。'],
  kept: ['Kept. This page will look so whenever you open it.', '已保存，以后打开此页面时都会生效。'],
};

/** @typedef {keyof typeof WORDS} Word */

export const inChinese = () => navigator.language.startsWith('zh');

/** @param {Word} word */
export const say = word => WORDS[word][inChinese() ? 1 : 0] ?? word;
