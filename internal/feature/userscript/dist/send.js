function(){"use strict";let args=arguments,result;
function d(n,r){return new Promise(e=>{let t=`${n} ${Math.random()}`;document.addEventListener(t,o=>e(JSON.parse(o.detail)),{once:!0});let s=new CustomEvent(n,{cancelable:!0,detail:JSON.stringify({...r,replyTo:t})});document.dispatchEvent(s)&&e(null)})}result=d(...args);
return result}
