function(){"use strict";let args=arguments,result;
var r=()=>document.getElementsByTagName("pdf-viewer")[0];async function a(n){for(let o=performance.now()+n;;await new Promise(e=>setTimeout(e,20))){let e=r(),t={pages:e?.docLength_??0,needsPassword:!!e?.showPasswordDialog_,failed:e?.loadState_==="failed"};if(e?.loadState_==="success"||t.needsPassword||t.failed||performance.now()>o)return t}}result=a(...args);
return result}
