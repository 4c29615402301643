package replicas_test

import (
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/apitest"
	"github.com/chirper/chirper/internal/systemtest"
	"github.com/chirper/chirper/internal/testenv"
)

// The like service also starts while the database is away, and the others must need no restart.
func TestGuaranteeDurableWhenCassandraIsKilled(t *testing.T) {
	system := systems.On(t, "cassandra")
	wren := apitest.New(system.URL).SignUp(t, testenv.Unique("wren_"))
	traffic, before := system.Traffic(t), system.Parts(t)
	system.MustRun(t, "kill", "cassandra")
	t.Cleanup(func() { system.MustRun(t, "start", "cassandra") })

	for instance := 1; instance <= 2; instance++ {
		chirp := apitest.New("http://" + system.Part(t, "chirp", instance).Addr)
		testenv.Eventually(t, "the instance says why it is not ready", func() bool {
			answer := chirp.Do("GET", "/readyz", nil)
			return answer.Status == 503 && strings.Contains(string(answer.Body), "Cassandra is unavailable")
		})
		chirp.Do("GET", "/healthz", nil).Want(t, 200)
	}
	wren.Do("POST", "/api/chirps/"+wren.ID, apitest.JSON{"message": "refused"}).WantProblem(t, 503, "unavailable")

	system.MustRun(t, "kill", "like")
	starting := systemtest.Spawn(t, system.Command("start", "like"))
	if _, err := system.AwaitLog(`like\S* +.*waiting for the database`); err != nil {
		t.Fatal(err)
	}
	_ = starting.Stop()

	system.MustRun(t, "start", "cassandra")
	system.MustRun(t, "start", "like")
	for _, failure := range system.Audit(t, traffic) {
		if failure.Status != 503 {
			t.Fatal(failure)
		}
	}
	for i, part := range system.Parts(t) {
		if part.Service != "cassandra" && part.Service != "like" && part.PID != before[i].PID {
			t.Errorf("%+v became %+v", before[i], part)
		}
	}
}
