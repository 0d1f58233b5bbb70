package redact

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// Defaults, which -rapid.seed and -rapid.checks override.
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

// Keys are put together here so that no scanner takes this file for a leak.
var filler = strings.Repeat("aB3d", 10)

// In each of these, «…» is what must be masked.
var secrets = []string{
	"Card «4111 1111 1111 1111» 12/29", "«5555-5555-5555-4444» exp 12/29", "Amex «378282246310005»", "«3782 822463 10005» (card)", "?cc_number=«6011111111111117»", "卡号«6200000000000005»。", "card id «4242424242424242»",
	"Your verification code is «482913».", "Your code for Shop is «482913»", "Security code: «123»", "OTP «AB12-CD34»", "Your one-time password is «482 913»",
	"«482913» is your Shop verification code", "G-«482913» is your Google verification code.", "Use «4829» as your login code",
	"您的验证码是«482913»，5分钟内有效", "验证码：«4829»", "«482913»是您的登录验证码", "【商店】验证码«482913»",
	"«sk-proj-" + filler + "»", "«ghp_" + filler + "»", "«AKIA" + strings.ToUpper(filler[:16]) + "»", "«sk_live_" + filler + "»", "«AIza" + filler[:35] + "»",
	"API key: «" + filler + "»", "Bearer «" + filler + "»", "token «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl» ok",
	"-----BEGIN RSA PRIVATE KEY-----\n«" + filler + "\n" + filler + "==»\n-----END RSA PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\n«" + filler + "»",
	"Cookie: «a=1; b=2»\nAccept: */*", "set-cookie: «sid=x; Path=/»", "Authorization: «Basic YTpi»", "Proxy-Authorization: «Bearer abc»",
	"https://a.test/?user=ann&password=«p%40ss»&next=1", "pwd=«x»", "user%5Bpassword%5D=«abc»&b=1", "https://a.test/#access_token=«abc»", "[a](https://a.test/?api_key=«k1»)",
	"https://ann:«s3cret»@a.test/", `{"user":"ann","password":"«a \"b\" \\»","n":1}`, `{"newPassword": "«x»", "cvv": «123»}`, `{"headers":{"Cookie":"«a=1»"}}`,
}

var ordinary = []string{
	"$1,299.00", "¥482913", "Order 482913 has shipped", "Order number: 4111111111111111", "订单号：4111111111111111", "/orders/4111111111111111", "4111111111111112",
	"4525151286312185", "Pay by card. Tracking number: 4525151286312185", "| Tracking | Card |\n| --- | --- |\n| 4525151286312185 | yes |",
	"1700000000000", "1234567890123456789", "0.4111111111111111", "550e8400-e29b-41d4-a716-446655440000", "9fceb02d0ae598e95dc970b74767f19372d61af8", "+1 415 555 0100",
	"Zip code 94103", "Error code: 5001", "HTTP status code is 404", "Promo code SAVE20", "The verification code expires in 1000 seconds", "验证码已发送至13800138000",
	"Enter the verification code we sent to 415 555 0100", "task-management-system-for-busy-teams", "sk-learn-compatible-estimators-2024", "Cookie: chocolate chip", "output(header='Set-Cookie:', sep='')",
	"Authorization: required for this call", "login(user, password=None)", "password=None", "?page_token=abc&compass=north&code=US&key=name", `{"passed":"yes","sort_key":"name"}`,
	"-----BEGIN PRIVATE KEY----- starts a key", "https://a.test:8080/a@b", "API key: see the settings page",
	"[e1] textbox \"Verification code\"\n[e2] text \"2024 Shop Inc.\"", "[e1] textbox \"Verification code\" focused\n[e1234] button \"Go\"", `[e8] textbox "Password" = "••••" password`,
}

var marked = regexp.MustCompile(`(?s)«(.*?)»`)

func plain(example string) string { return marked.ReplaceAllString(example, "$1") }

func masked(example string) string { return marked.ReplaceAllString(example, Mask) }

func quoted(text string) string { return `"` + jsonEscape(text, false) + `"` }

func TestSecretsAreMaskedBareAndQuoted(t *testing.T) {
	for _, example := range secrets {
		var r Redactor
		assert.Equal(t, masked(example), r.Text(plain(example)))
		line := func(text string) string {
			return "[e1] text " + quoted("first\n"+text+"\n") + " focused\n[e2] link \"Next\""
		}
		assert.Equal(t, line(masked(example)), r.Text(line(plain(example))))
	}
}

func TestSecretsAcrossLines(t *testing.T) {
	var r Redactor
	for _, example := range []string{
		`[e7] textbox "Verification code" = "«482913»" focused`,
		"[e1] text \"Your verification code is\"\n  [e2] strong \"«482913»\"",
		"| Name | Card | Parcel |\n| --- | --- | --- |\n| A | «4242424242424242» | 4525151286312185 |",
		"First «4111-1111-1111-1111», and far below it\nthe card «4111 1111 1111 1111», which is «4111111111111111»",
		"Your verification code:\n\n**«482913»**\n",
		"[e1] text \"-----BEGIN PRIVATE KEY-----\"\n[e2] text \"«" + filler + "»\"\n[e3] text \"-----END PRIVATE KEY-----\"",
		"Content-Disposition: form-data; name=\"password\"\r\n\r\n«a b»\r\n--x",
	} {
		assert.Equal(t, masked(example), r.Text(plain(example)))
	}
}

func TestOrdinaryTextIsLeftWhole(t *testing.T) {
	var r Redactor
	for _, word := range []string{"ab", "password", "Welcome", "12345", Mask + Mask} {
		r.Remember(word)
	}
	for _, text := range append(ordinary, "Welcome about 12345") {
		assert.Equal(t, text, r.Text(text))
	}
}

func TestSecretField(t *testing.T) {
	for _, label := range []string{"Password", "Confirm password *", "Card number", "card_number", "CVC", "One-time code", "6-digit code", "PIN", "密码", "短信验证码", "银行卡号"} {
		assert.True(t, SecretField(label, ""), label)
	}
	for _, label := range []string{"", "Email", "Postal code", "Promo code", "Name on card", "Password hint", "Shipping", "Passport number", "邮政编码"} {
		assert.False(t, SecretField(label, "email"), label)
	}
	assert.True(t, SecretField("", "section-pay billing CC-Number"))
}

func TestRememberIsBounded(t *testing.T) {
	var r Redactor
	for i := range maxRemembered + 1 {
		r.Remember(fmt.Sprint(100000 + i))
	}
	assert.Equal(t, "100000 "+Mask+" 91000019", r.Text("100000 100001 91000019"))
}

func TestARememberedSecretIsMaskedInEverySpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := "Z9" + rapid.StringMatching(`[ -~é密😀]{6,20}`).Draw(t, "middle") + "q"
		var r Redactor
		r.Remember(secret)
		marshalled, _ := json.Marshal(secret)
		for spelling, want := range map[string]string{
			secret: Mask, url.QueryEscape(secret): Mask, quoted(secret): quoted(Mask), string(marshalled): quoted(Mask), quoted(quoted(secret)): quoted(quoted(Mask)),
		} {
			require.Equal(t, "before "+want+" after", r.Text("before "+spelling+" after"))
		}
	})
}

var snapshotLine = regexp.MustCompile(`^\[e\d+\] textbox ("(?:[^"\\]|\\.)*") = ("(?:[^"\\]|\\.)*") focused$`)

func TestMaskingIsIdempotentAndKeepsLinesWellFormed(t *testing.T) {
	pieces := append([]string{`"`, `\`, "\n", " ", "&", "=", "Cookie: a=", `"password":"`, "password=", "验证码", "😀"}, ordinary...)
	for _, example := range secrets {
		pieces = append(pieces, plain(example))
	}
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(pieces), rapid.StringN(0, 4, -1)), 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		var r Redactor
		lines := make([]string, 3)
		for i := range lines {
			lines[i] = fmt.Sprintf("[e%d] textbox %s = %s focused", i, quoted(text.Draw(t, "name")), quoted(text.Draw(t, "value")))
		}
		once := r.Text(strings.Join(lines, "\n"))
		require.Equal(t, once, r.Text(once))
		require.True(t, utf8.ValidString(once))
		got := strings.Split(once, "\n")
		require.Len(t, got, len(lines))
		for _, line := range got {
			match := snapshotLine.FindStringSubmatch(line)
			require.NotNil(t, match, line)
			require.True(t, json.Valid([]byte(match[1])) && json.Valid([]byte(match[2])), line)
		}
	})
}

func BenchmarkReply(b *testing.B) {
	var r Redactor
	reply := strings.Repeat(`[e120] link "The key of a token passes through this code in 2024" https://docs.test/3/library/json.html`+"\n", 100)
	b.SetBytes(int64(len(reply)))
	for b.Loop() {
		r.Text(reply)
	}
}

func TestFieldsThatAreOnlySeenDisplaceNothingEntered(t *testing.T) {
	r := &Redactor{}
	r.Remember("typed-by-hand")
	for i := range maxRemembered + 1 {
		r.RememberSeen(fmt.Sprint("filled-", i, "-in"))
	}
	require.Equal(t, Mask+" filled-0-in "+Mask, r.Text("typed-by-hand filled-0-in filled-1-in"))
}

func TestAStoredAddressKeepsNoPasswordAndLoadsWithoutTheMask(t *testing.T) {
	r := &Redactor{}
	r.Remember("tr0ub4dor &3")
	for address, loaded := range map[string]string{
		"https://shop.test/in?u=a&p=tr0ub4dor+%263#top":  "https://shop.test/in#top",
		"https://shop.test/in?password=other":            "https://shop.test/in",
		"https://shop.test/in/tr0ub4dor%20%263/x":        "https://shop.test/",
		"https://a:hunter2@shop.test/cart?page=2":        "https://a@shop.test/cart?page=2",
		"https://shop.test/#access_token=abc":            "https://shop.test/",
		"https://shop.test/orders/4525151286312185?a=#b": "https://shop.test/orders/4525151286312185?a=#b",
	} {
		require.NotRegexp(t, "tr0ub4dor|other|hunter2|abc", r.Address(address))
		require.Equal(t, loaded, Loadable(r.Address(address)))
	}
}
