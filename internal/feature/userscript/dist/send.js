function(){"use strict";let args=arguments,result;
function r(t,o){return new Promise(e=>{let n=`${t} ${Math.random()}`;document.addEventListener(n,a=>e(JSON.parse(a.detail)),{once:!0}),document.dispatchEvent(new CustomEvent(t,{cancelable:!0,detail:JSON.stringify({...o,replyTo:n})}))&&e(null)})}result=r(...args);
return result}
