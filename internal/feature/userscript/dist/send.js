function(){"use strict";let args=arguments,result;
function r(e,o){return new Promise(t=>{let n=`${e} ${Math.random()}`;document.addEventListener(n,s=>t(JSON.parse(s.detail)),{once:!0}),document.dispatchEvent(new CustomEvent(e,{cancelable:!0,detail:JSON.stringify({...o,replyTo:n})}))&&t(null)})}result=r(...args);
return result}
