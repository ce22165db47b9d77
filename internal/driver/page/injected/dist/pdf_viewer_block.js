function(){"use strict";let args=arguments,result;
var r=()=>document.getElementsByTagName("pdf-viewer")[0];function s(t){let e=new FileReader;return e.readAsDataURL(new Blob([t])),new Promise(n=>e.onload=()=>n(String(e.result).replace(/^[^,]*,/,"")))}async function o(t,e){let a=await r()?.currentController?.getSaveDataBlock?.("ORIGINAL",t,Math.min(e-t,16e6));return a&&{size:e||a.totalFileSize,data:await s(a.dataToSave)}}result=o(...args);
return result}
