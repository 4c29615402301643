package search

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func TestWhatFindsAChirp(t *testing.T) {
	cases := []struct {
		message        string
		finds, doesNot []string
	}{
		{"The early bird sings", []string{"bird", " BIRD\r\n", "sings early", "bird, sings!", "ｂｉｒｄ"}, []string{"bir", "bird sleeps", "#bird", "@bird"}},
		{"Up at #Dawn with @Wren-2", []string{"#dawn", "#DAWN", "＃ｄａｗｎ", "dawn", "@WREN-2", "＠wren-2", "#dawn @wren-2 up"}, []string{"#daw", "@wren", "@dawn", "#up"}},
		{"Crème brûlée at the #Café", []string{"creme BRULEE", "cre\u0300me", "crêmé", "#cafe", "#CAFÉ"}, []string{"crme"}},
		{"Straße Łódź Søren İzmir Việt Œuvre ﬁne", []string{"strasse", "STRAẞE", "lodz", "soren", "izmir", "ızmır", "viet", "oeuvre", "fine"}, nil},
		{"plain strasse and ＷＩＤＥ１２３ co\u00adop", []string{"Straße", "wide123", "coop"}, []string{"wide"}},
		{"今日は東京タワーに行きました。京都も", []string{"東京", "京", "タワー", "ﾀﾜｰ", "東京タワーに行き", "京都　今日"}, []string{"京東", "た京", "タワ一"}},
		{"我喜欢观鸟", []string{"鸟", "观鸟", "喜欢观"}, []string{"喜鸟"}},
		{"Go言語でiPhone15を使う#日本語", []string{"go", "言語", "Go言語", "iphone15を", "#日本語", "日本"}, []string{"#日本", "語を"}},
		{"ガラス", []string{"ｶﾞﾗｽ", "カ\u3099ラス"}, []string{"カラス"}},
		{"서울에서 만나요", []string{"서울"}, []string{"소울"}},
		{"ฉันกินข้าว", []string{"ข้าว"}, []string{"ขาว"}},
		{"Мой ΟΔΟΣ किताब", []string{"мой", "οδος", "किताब"}, []string{"мои", "कताब", "क"}},
		{"καλημέρα, ёлка, за\u0301мок, їжак ќе", []string{"ΚΑΛΗΜΕΡΑ", "καλημερα", "елка", "ЁЛКА", "замок"}, []string{"іжак", "ке"}},
		{"مَرْحَبًا أحمد جمـــيل کتاب", []string{"مرحبا", "احمد", "جميل", "كتاب", "جميل ـ"}, []string{"مرحب", "ـ"}},
		{"שָׁלוֹם #צה״ל", []string{"שלום", `#צה"ל`, "#צהל"}, []string{"שלם", "#צה"}},
		{"＃わ～い #col·lecció #м'ята", []string{"#わ～い", "＃わ〜い", "#COL·LECCIO", "#м’ята"}, []string{"#わ", "#col", "#м"}},
		{"great👍🏽 ❤️ 🇯🇵 Chirper™", []string{"great", "👍", "👍🏿", "❤", "🇯🇵", "chirper"}, []string{"👎", "🇯🇲"}},
		{`say "this" OR NOT that (near) terms:x don't`, []string{`"this`, `this OR that`, `NOT`, `NEAR(this that)`, `terms:x`, `^this* -that +say`, "this\x00that", "don’t", `{terms}: "say"`},
			[]string{`this OR missing`, `thi*`, `this NOT missing`, `this AND that`, `"`, `*`, `_`, `#`, `@`, `\`, "\x00", `'; DROP TABLE chirps; --`}},
		{"see https://example.com/nests#top", []string{"example.com", "https://example.com/nests#top"}, []string{"#top"}},
		{"nul\x00byte", []string{"byte"}, nil},
	}
	w := newWorld(t)
	for _, c := range cases {
		w.post("wren", c.message)
	}
	i := w.start().verified()
	for _, c := range cases {
		for _, query := range slices.Concat(c.finds, c.doesNot, []string{c.message}) {
			found := slices.Contains(messages(kittest.All[chirpapi.ChirpPosted](i.Client, chirpsAt(query))), c.message)
			if found == slices.Contains(c.doesNot, query) {
				t.Errorf("%q finds %q: %v", query, c.message, found)
			}
		}
	}
}

func TestNoQueryIsSyntax(t *testing.T) {
	i := newWorld(t).start()
	pieces := strings.Split("\" ' * ^ ( ) { } : - + , # @ _ \\ \x00 \t AND OR NOT NEAR a 東 ー ́ \u200d \ufe0f 🏽 ″ ＂ ⑴ ㈱ ﷺ ゛ ﾞ \u3164 ℀", " ")
	random := rand.New(rand.NewPCG(5, 6))
	for range 120 {
		query := "?"
		for range random.IntN(6) {
			query = pieces[random.IntN(len(pieces))] + query
		}
		i.Do("GET", chirpsAt(query), nil).Want(200)
		i.Do("GET", "/api/search/users?q="+url.QueryEscape(query), nil).Want(200)
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	i := newWorld(t).start()
	i.Do("GET", chirpsAt(strings.Repeat("鳥", maxQuery)), nil).Want(200)
	for path, cause := range map[string]string{
		"/api/search/users":                                     "empty",
		chirpsAt(" \n"):                                         "empty",
		chirpsAt(strings.Repeat("a", maxQuery+1)):               "too long",
		chirpsAt("a" + strings.Repeat("\u0301", maxQueryBytes)): "too long",
		chirpsAt("\xff"):                                        "UTF-8",
		chirpsAt("a") + "&limit=0":                              "limit",
		chirpsAt("a") + "&cursor=YQ":                            "cursor",
		"/api/search/trending?cursor=LTE":                       "cursor",
	} {
		if answer := i.Do("GET", path, nil).WantProblem(400, "invalid_request"); !strings.Contains(string(answer.Body), cause) {
			t.Errorf("%.200s; want %q in it", answer, cause)
		}
	}
}

// Each page is asked of the other instance, which got the partitions in another order.
func TestPagesAreNewestFirstAndTheSameOnEveryInstance(t *testing.T) {
	w, now := newWorld(t), time.Now()
	live := w.start()
	for n := range 12 {
		author := fmt.Sprint("bird", n%5)
		w.chirps.add(author, posted(author, fmt.Sprint("tie & co #", n), now.Add(time.Duration(n%3)*time.Second)))
	}
	w.file += "2"
	instances := []instance{live.verified(), w.start().verified()}

	var chirps []chirpapi.ChirpPosted
	for path := chirpsAt("tie & co") + "&limit=1"; path != ""; {
		page := instances[len(chirps)%2].Get(path, new(any))
		chirps, path = append(chirps, decode[[]chirpapi.ChirpPosted](page)[0]), page.Next()
	}
	newestFirst := slices.IsSortedFunc(chirps, func(a, b chirpapi.ChirpPosted) int { return b.Timestamp.Compare(a.Timestamp) })
	if messages := messages(chirps); !newestFirst || len(messages) != 12 || len(slices.Compact(slices.Sorted(slices.Values(messages)))) != 12 {
		t.Errorf("the pages have %q", messages)
	}
}

func TestAChirpComesWithItsLinksAndItsAuthorsName(t *testing.T) {
	w := newWorld(t)
	w.friends.add("wren", friendapi.UserCreated{UserID: "wren", Name: "Jenny <Wren>"})
	chirp := w.post("wren", "é #Dawn")
	found := get[[]map[string]any](w.start().verified().Client, chirpsAt("dawn"))
	want := fmt.Sprintf("[map[hashtags:[map[end:8 start:3 value:dawn]] mentions:[] message:é #Dawn name:Jenny <Wren> timestamp:%s urls:[] userId:wren uuid:%s]]",
		chirp.Timestamp.Format(time.RFC3339Nano), chirp.UUID)
	if fmt.Sprint(found) != want {
		t.Errorf("got %v; want %s", found, want)
	}
}

func TestPeopleAreFoundByTheStartOfAnIDOrAName(t *testing.T) {
	w := newWorld(t)
	for id, name := range map[string]string{"wren": "Jenny", "a_wren": "Other", "wrenna": "Zoë Łark", "robin": "Old Name", "tsuru": "山田つる", "___": "?"} {
		w.friends.add(id, friendapi.UserCreated{UserID: id, Name: name}, friendapi.FriendAdded{UserID: id, FriendID: "wren"})
	}
	w.friends.add("robin", friendapi.ProfileChanged{UserID: "robin", Name: "Red Wren", Bio: "hidden"})
	i := w.start().verified()
	for query, want := range map[string]string{
		"WREN": "wren a_wren robin wrenna", "@wren": "wren wrenna", "＠ｗｒｅｎ": "wren wrenna", "a_w": "a_wren", "zoe lar": "wrenna", "山田": "tsuru",
		"___": "___", "old": "", "hidden": "", "ren": "",
	} {
		var ids []string
		for _, p := range kittest.All[person](i.Client, "/api/search/users?limit=1&q="+url.QueryEscape(query)) {
			ids = append(ids, p.UserID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%q finds %q; want %q", query, got, want)
		}
	}
}

func (i instance) wantTrends(want string) {
	i.t.Helper()
	if got := fmt.Sprint(kittest.All[trend](i.verified().Client, "/api/search/trending?limit=2")); got != want {
		i.t.Errorf("the trends are %s; want %s", got, want)
	}
}

func TestTrendsCountRecentChirps(t *testing.T) {
	w := newWorld(t)
	w.chirps.add("wren", posted("wren", "#old #owls", time.Now().Add(-trendWindow-time.Minute)))
	for _, message := range []string{"#Café #café #owls", "#café #bats", "#cafe", "no tag", "#ΟΔΟΣ", "＃ΟΔΟΣ", "#οδός", "#ΟΔΟΣ"} {
		w.post("wren", message)
	}
	w.start().wantTrends("[{οδος ΟΔΟΣ 4} {café café 3} {bats bats 1} {owls owls 1}]")
}

func TestADeletedChirpLeavesTheIndexAndTheTrends(t *testing.T) {
	w := newWorld(t)
	w.delete(w.post("wren", "gone before the start #owls"))
	w.post("finch", "kept #owls")
	doomed := w.post("wren", "doomed #owls #bats")
	i := w.start()
	i.wantTrends("[{owls owls 2} {bats bats 1}]")
	w.delete(doomed)
	i.wantTrends("[{owls owls 1}]")
	i.wantFound("owls", "kept #owls")
}
