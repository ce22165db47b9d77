package action

import (
	"testing"
)

func TestAFailedStepMayHaveBeenDoneOnlyAfterItsInputWasSent(t *testing.T) {
	for inputSent, want := range map[bool]Outcome{false: NotDone, true: MaybeDone} {
		a := &Action{}
		a.record(Step{Kind: Fill, Outcome: Done})
		a.start(Click)
		a.inputSent = inputSent
		a.recordFailure()
		if last := a.steps[1]; last.Kind != Click || last.Outcome != want || !last.Failed {
			t.Errorf("with inputSent %t, the step is %+v", inputSent, last)
		}
	}
}

func TestRejection(t *testing.T) {
	post := func(url string, status int) Request {
		return Request{Method: "POST", URL: url, Status: status, Origin: "https://shop.co.uk"}
	}
	const own = "https://api.shop.co.uk/save"
	for name, c := range map[string]struct {
		result   Result
		rejected bool
	}{
		"a write to the site":     {Result{Requests: []Request{post(own, 422)}}, true},
		"a write to another":      {Result{Requests: []Request{post("https://tracker.co.uk/", 500)}}, false},
		"a write that was redone": {Result{Requests: []Request{post(own, 401), post(own, 200)}}, false},
		"a page that it led to":   {Result{Status: 404, Navigation: &Navigation{}}, true},
		"the page that it was on": {Result{Status: 404}, false},
	} {
		if got := c.result.Rejection(); (got != nil) != c.rejected {
			t.Errorf("%s gives %v", name, got)
		}
	}
}
