package signin

import (
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzReadExport(f *testing.F) {
	f.Add([]byte("name,url,username,password\nShop,https://shop.test,ann,\"a,\"\"b\"\n"))
	f.Add([]byte("\xef\xbb\xbfsep=;\r\nTitle;Url;Password;OTPAuth\r\na;b;c;d;e\r\n"))
	f.Add([]byte("\xff\xfeu\x00r\x00l\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, _ := readExport(data)
		line := 0
		for _, one := range rows {
			require.Greater(t, one.line, line)
			require.True(t, utf8.ValidString(one.cells["password"]))
			line = one.line
			if c := candidateOf(one, false); c.sites == nil {
				require.NotEmpty(t, c.reasons)
			} else {
				require.Regexp(t, validName, names{}.take(one.cells["title"], c.sites[0].origin))
			}
		}
	})
}

func FuzzParseTOTP(f *testing.F) {
	f.Add("jbsw y3dp-ehpk 3pxp")
	f.Add("otpauth://totp/Shop:ann?secret=JBSWY3DPEHPK3PXP&period=60&digits=8&algorithm=SHA256&encoder=steam")
	f.Add("otpauth://totp/?secret=JBSWY3DPEHPK3PXP&period=36028797018963968")
	f.Add("otpauth://totp/?secret=JBSWY3DPEHPK3PXP&algorithm=MD5")
	f.Fuzz(func(t *testing.T, typed string) {
		address, err := parseTOTP(typed)
		if err != nil {
			return
		}
		// What was accepted must give a code at any time.
		for hour := range int64(40) {
			code, left, err := codeAt(address, time.Unix(1_800_000_000+3600*hour, 0))
			require.NoError(t, err)
			require.NotEmpty(t, code)
			require.Positive(t, left)
		}
	})
}

func FuzzParseReference(f *testing.F) {
	f.Add(" shop.example.PASSWORD ")
	f.Fuzz(func(t *testing.T, text string) {
		if reference, err := ParseReference(text); err == nil {
			again, err := ParseReference(reference.String())
			require.NoError(t, err)
			require.Equal(t, reference, again)
		}
	})
}
