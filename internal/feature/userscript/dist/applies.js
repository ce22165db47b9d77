function(){"use strict";let args=arguments,result;
function t(e,n,s){let o=i=>new RegExp(i).test(location.origin+location.pathname+location.search);return/^https?:$/.test(location.protocol)&&(s||window===top)&&e.some(o)&&!n.some(o)}result=t(...args);
return result}
