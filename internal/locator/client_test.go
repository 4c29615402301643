package locator

import (
	"testing"
	"testing/synctest"
)

func TestAnInstanceIsReplacedOnlyWhenItIsGoneAndAnotherIsReady(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := Instance{ID: "1", Service: "chirp", URL: "first", Ready: true}
		second := Instance{ID: "2", Service: "chirp", URL: "second", Ready: true}
		starting := Instance{ID: "2", Service: "chirp", URL: "second"}
		other := Instance{ID: "3", Service: "like", URL: "other", Ready: true}

		var c Client
		replaced := make(chan struct{}, 1)
		go func() {
			c.AwaitReplacement(t.Context(), "chirp", first.URL)
			replaced <- struct{}{}
		}()
		for _, step := range []struct {
			list List
			want bool
		}{{List{first, second}, false}, {List{other}, false}, {List{starting}, false}, {List{second}, true}} {
			c.receive(view{List: step.list})
			synctest.Wait()
			if got := len(replaced) > 0; got != step.want {
				t.Fatalf("with %v, replaced is %v", step.list, got)
			}
		}
	})
}
