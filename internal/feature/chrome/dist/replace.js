function(){"use strict";let args=arguments,result;
function t(n){dispatchEvent(new CustomEvent("chrome-mcp:cleanup"));let e=new Set,r={addListener:e.add.bind(e),removeListener:e.delete.bind(e)};Object.assign(globalThis,{injected:{inPage:n,listeners:e},chrome:{runtime:{onMessage:r}}})}result=t(...args);
return result}
