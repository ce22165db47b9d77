function(){"use strict";let args=arguments,result;
function o(a){let e=new FileReader;return e.readAsDataURL(new Blob([a])),new Promise(t=>e.onload=()=>t(String(e.result).replace(/^[^,]*,/,"")))}async function n(a){let e=await fetch(location.href,{cache:"force-cache",credentials:"include"}),t=await e.arrayBuffer();return{size:t.byteLength,data:e.ok&&t.byteLength<=a?await o(t):""}}result=n(...args);
return result}
