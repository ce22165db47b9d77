package cdp

import (
	"strings"
	"testing"
)

func TestSummaryMasksWhatMayBePrivate(t *testing.T) {
	for _, c := range []struct{ method, raw, want string }{
		{"Input.insertText", `{"text":"hunter2"}`, `{text:***}`},
		{
			"Input.dispatchKeyEvent", `{"type":"keyDown","key":"h","code":"KeyH","text":"h","windowsVirtualKeyCode":72}`,
			`{type:keyDown,key:***,code:***,text:***,windowsVirtualKeyCode:***}`,
		},
		{"Input.dispatchMouseEvent", `{"type":"mousePressed","x":1.5,"button":"left"}`, `{type:mousePressed,x:1.5,button:left}`},
		{"Storage.getCookies", `{"cookies":[{"name":"sid","value":"s3"}]}`, `{cookies:***}`},
		{
			"Network.requestWillBeSent",
			`{"request":{"url":"https://ann:pw@a.test/in;s=1?t=s3#s3","method":"POST","headers":{"id":"s3"},"postData":"p=s3"}}`,
			`{request:{url:https://a.test/in?***,method:POST,headers:***,postData:***}}`,
		},
		{"Page.navigate", `{"url":"data:text/html,s3"}`, `{url:data:***}`},
		{"Page.navigate", `{"url":"https://a.test/` + strings.Repeat("x", 200) + `"}`, `{url:***}`},
		{
			"Runtime.evaluate", `{"result":{"type":"number","value":1234,"description":"1234"}}`,
			`{result:{type:number,value:***,description:***}}`,
		},
		{
			"Runtime.callFunctionOn", `{"functionDeclaration":"` + CallMethod + `","arguments":[{"value":"paste"},{"value":"s3"}]}`,
			`paste{functionDeclaration:***,arguments:[{value:***},{value:***}]}`,
		},
		{
			"Runtime.callFunctionOn", `{"functionDeclaration":"function(pin){}","arguments":[{"value":"s3"}]}`,
			`{functionDeclaration:***,arguments:[{value:***}]}`,
		},
		{"Page.lifecycleEvent", `{"frameId":"0123456789ABCDEF0123456789ABCDEF","name":"load"}`, `{frameId:01234567,name:load}`},
		{"Future.event", `{"new":["s3",{"newer":"s3"},null,true]}`, `{new:[***,{newer:***},null,true]}`},
		{"Future.event", `{"cut":[1,`, `{cut:[1,…`},
	} {
		if got := summarize(c.method, Raw(c.raw)); got != c.want {
			t.Errorf("%s is traced as\n%s, want\n%s", c.raw, got, c.want)
		}
	}
}

func TestSummaryIsShortened(t *testing.T) {
	got := summarize("DOM.getDocument", Raw(`{"nodes":[`+strings.Repeat("1,", 100_000)+`1]}`))
	if len(got) > maxSummary+10 || !strings.HasSuffix(got, "…") {
		t.Errorf("the summary has %d bytes: %.600s", len(got), got)
	}
}
