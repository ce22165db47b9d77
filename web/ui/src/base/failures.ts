// In Chinese, what kind of failure it is comes first, since only the commonest messages are translated.
import { worded } from './messages';
import { language } from './preferences';

const headlines: Record<string, string | undefined> = {
  INVALID_ARGUMENT: '输入有误', NOT_FOUND: '未找到', UNSUPPORTED: '不支持此操作', SELECTOR_NOT_FOUND: '找不到该元素', AMBIGUOUS: '匹配到多个结果',
  STALE_REF: '该元素已不存在', NOT_ACTIONABLE: '该元素无法操作', DIALOG_OPEN: '页面上有对话框等待回答', SCRIPT_ERROR: '脚本出错', TIMEOUT: '已超时',
  CANCELLED: '已取消', NETWORK: '网络出错', BROWSER_CRASHED: '浏览器已崩溃或退出', BUSY: '现在无法执行', RATE_LIMITED: '操作过于频繁', AUTH_REQUIRED: '需要登录',
  VERIFICATION_REQUIRED: '需要人工验证', PLATFORM_ERROR: '网站或外部程序报错', OUTCOME_UNKNOWN: '结果未知，请先核实', CHECK_FAILED: '检查未通过',
  SECURITY_DENY: '已被安全规则拒绝', INTERNAL: '内部错误',
};

/** Takes anything that was thrown, and a reply's or a run's error too. */
export function messageOf(thrown: unknown): string {
  const { code = '', message = String(thrown) } = Object(thrown) as { code?: string; message?: string };
  const headline = language.value !== 'en' && headlines[code];
  return headline ? `${headline}：${worded(message)}` : worded(message);
}
