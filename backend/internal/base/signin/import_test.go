package signin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestImportReadsEachManagersExport(t *testing.T) {
	const quoted = `"p,a""ss wörd"`
	for manager, export := range map[string]string{
		"Chrome": "name,url,username,password,note\nShop,https://shop.test/login,alice," + quoted + ",\n",
		"Bitwarden": "folder,favorite,type,name,notes,fields,reprompt,login_uri,login_username,login_password,login_totp\n" +
			",,login,Shop,\"two\nlines\",,0,\"androidapp://test.shop,https://shop.test\",alice," + quoted + "," + rfcKey + "\n",
		"1Password":   "Title,Url,Username,Password,OTPAuth,Favorite,Archived,Tags,Notes\nShop,shop.test,alice," + quoted + ",otpauth://totp/s?secret=" + rfcKey + ",false,false,,\n",
		"spreadsheet": "\ufeffMy passwords\r\n\r\nName;URL;User name;Password\r\nShop;http://shop.test/;alice;" + quoted + "\r\n;;;\r\n",
	} {
		v := emptyVault(t)
		report, err := v.Import(t.Context(), []byte(export), false)
		require.NoError(t, err, manager)
		assert.Equal(t, Imported{Added: []string{"shop"}}, report, manager)
		assert.Equal(t, `p,a"ss wörd`, reveal(t, v, "shop", Password, shop), manager)
		assert.Equal(t, manager == "Bitwarden" || manager == "1Password", v.For(shop)[0].HasCode, manager)
		report, _ = v.Import(t.Context(), []byte(export), false)
		assert.Equal(t, Imported{Unchanged: []string{"shop"}}, report, manager)
	}
}

func TestImportSaysWhatItLeavesOut(t *testing.T) {
	v := emptyVault(t)
	report, err := v.Import(t.Context(), []byte("name,url,username,password\nA,a.test,u,one\nA,a.test,v,two\nA,a.test,u,three\nB,android://x@b/,u,p\nC,c.test,u,\nD,d.test,u,p,q\n"), false)
	require.NoError(t, err)
	assert.Equal(t, Imported{Added: []string{"a", "a-2"}, Skipped: []Skipped{{4, "A", "duplicate"}, {5, "B", "noSite"}, {6, "C", "noPassword"}, {7, "D", "misaligned"}}}, report)
	for export, why := range map[string]string{"a,b\n1,2\n": "No row names a url", "url,password\ne.test,\"open\n": "Line 2 is not valid CSV", "url,password\ne.test,\xe4\n": "not UTF-8"} {
		_, err := v.Import(t.Context(), []byte(export), false)
		assert.ErrorContains(t, err, why)
	}
	known, _ := v.Known()
	assert.Len(t, known, 2)
}

const (
	chrome    = "name,url,username,password\n"
	bitwarden = "name,login_uri,login_username,login_password,login_totp,archivedDate,reprompt\n"
	keePassXC = "Group,Title,Username,Password,URL\n"
	proton    = "type,name,url,autofillUrls,email,username,password,createTime,modifyTime\n"
)

// importInto returns each saved sign-in as "user password hosts", and each reported row as "line reason".
func importInto(t *testing.T, v *Vault, export string) (saved, reported []string) {
	report, err := v.Import(t.Context(), []byte(export), false)
	require.NoError(t, err)
	for _, row := range report.Skipped {
		reported = append(reported, fmt.Sprint(row.Line, " ", row.Reason))
	}
	content, err := v.read(t.Context())
	require.NoError(t, err)
	for _, e := range content.entries {
		line := e.Username + " " + e.Password + " " + strings.ReplaceAll(strings.Join(e.Sites, ","), "https://", "")
		if e.TOTP != "" {
			line += " code"
		}
		if e.Ask {
			line += " ask"
		}
		saved = append(saved, line)
	}
	return saved, reported
}

func TestImportTakesARowWholeOrReportsIt(t *testing.T) {
	for name, c := range map[string]struct{ export, saved, reported string }{
		"a comma in the one address": {
			chrome + "A,\"https://a.test/x,b.test\",u,p\nB,\"https://c.test/?to=1,https://d.test\",u,p\nC,\"e.test,f.test\",u,p",
			"u p a.test; u p c.test", "4 noSite",
		},
		"a list in place of one address": {keePassXC + "Root,A,u,p,\"https://a.test/, https://b.test\"", "u p a.test", "2 unclearSite"},
		"an e-mail address":              {keePassXC + "Root,A,u,p,mailto:u@a.test\nRoot,B,u,p,u@b.test", "", "2 noSite; 3 noSite"},
		"a list of addresses": {
			bitwarden + "A,\"androidapp://test.a,a.test,https://b.test/,c.test,https://d.test/@1,-0.5,9z,https://e.test\",u,p",
			"u p a.test,b.test,c.test,d.test,e.test", "",
		},
		"a list that may be one address": {
			bitwarden + "A,\"https://a.test/x,b.test\",u,p\nB,\"https://c.test/?to=1,https://d.test\",u,p\nC,\"https://e.test/?a,https://e.test/b\",u,p",
			"u p a.test; u p c.test; u p e.test", "2 unclearSite; 3 unclearSite",
		},
		"an address that cannot be saved": {bitwarden + "A,\"a.test,http://b.test:8080\",u,p", "u p a.test", "2 unclearSite"},
		"http before https":               {chrome + "A,http://a.test/,u,old\nA,https://a.test/,u,new", "u new a.test", "2 duplicate"},
		"http beside another site":        {bitwarden + "A,\"http://a.test,b.test\",u,old\nB,a.test,u,new", "u old b.test; u new a.test", "2 duplicateSite"},
		"the same sign-in twice":          {chrome + "A,http://a.test/,u,p\nA,https://a.test/in,u,p\nA,https://a.test/up,u,p", "u p a.test", ""},
		"a duplicate with a second site":  {bitwarden + "A,a.test,u,p\nB,\"a.test,b.test\",u,p", "u p a.test; u p b.test", ""},
		"a duplicate with a code":         {bitwarden + "A,a.test,u,p\nB,a.test,u,p," + rfcKey, "u p a.test code", ""},
		"archived":                        {bitwarden + "A,a.test,u,old,,2025-05-06T07:08:09.000Z\nB,a.test,u,new,,,1.0", "u new a.test ask", "2 archived"},
		"a code that is none":             {bitwarden + "A,a.test,u,p,123456", "u p a.test", "2 badTotp"},
		"the recycle bin": {
			keePassXC + "Root/Recycle Bin/Work,A,u,old,a.test\nRoot/回收站,A,u,older,a.test\nRoot/Work,A,u,new,a.test",
			"u new a.test", "2 deleted; 3 deleted",
		},
		"references": {keePassXC + "Root,A,u,{REF:P@I:0A1B},a.test\nRoot,B,{ref:u@t:Shop},p,b.test\nRoot,C,u,{REF},c.test", "u {REF} c.test", "2 reference; 3 reference"},
		"Proton Pass": {
			proton + "login,A,\"https://a.test/?x=1, https://b.test/\",,u@a.test,,p\nlogin,B,a.test,,v@a.test,,q\nlogin,C,c.test,,w@a.test,w,r\n" +
				`login,D,d.test,"[{""url"":""https://d.test""},{""url"":""https://e.test""}]",,x,s`,
			"u@a.test p a.test,b.test; v@a.test q a.test; w r c.test; x s d.test", "4 secondUser; 5 unclearSite",
		},
		"Dashlane": {
			"username,username2,username3,title,password,url,otpUrl\n,u,,A,p,a.test,otpauth://totp/?secret=" + rfcKey + "\nv,v,w,B,q,b.test,",
			"u p a.test code; v q b.test", "3 secondUser",
		},
		"an older Dashlane": {"username,title,password,url,otpSecret\nu,A,p,a.test," + rfcKey, "u p a.test code", ""},
		"KeePass 1": {
			`"Account","Login Name","Password","Web Site","Comments"` + "\r\n" + `"A","u","p\"q\\","a.test",""` + "\r\n" + `"B","v","\\\\r","a.test",""`,
			`u p"q\ a.test; v \\r a.test`, "",
		},
	} {
		v := emptyVault(t)
		for range 2 {
			saved, reported := importInto(t, v, c.export)
			assert.Equal(t, c.saved, strings.Join(saved, "; "), name)
			assert.Equal(t, c.reported, strings.Join(reported, "; "), name)
		}
	}
}

func TestImportKeepsASavedSecretToItsOwnSites(t *testing.T) {
	v := emptyVault(t)
	save(t, v, Draft{Name: "both", Sites: []string{"a.test", "b.test"}, Username: "u", Password: "old", TOTP: rfcKey})
	save(t, v, Draft{Name: "command", Sites: []string{"d.test"}, Username: "u", Command: "echo printed"})
	saved, reported := importInto(t, v, bitwarden+"Both,\"a.test,c.test\",u,new\nB,b.test,u,other\nD,d.test,u,p")
	assert.Equal(t, []string{"u new a.test,b.test code", "u new c.test", "u printed d.test"}, saved)
	assert.Equal(t, []string{"3 duplicate", "4 fromCommand"}, reported)
}

func TestImportNamesManyAccountsOfOneSite(t *testing.T) {
	v := emptyVault(t)
	save(t, v, Draft{Name: "SHOP-3", Sites: []string{shop}, Password: password})
	var export strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&export, "Shop,%s,user%d,p\n", shop, i)
	}
	report, err := v.Import(t.Context(), []byte(chrome+export.String()), false)
	require.NoError(t, err)
	require.Len(t, report.Added, 3000)
	assert.Equal(t, []string{"shop", "shop-2", "shop-4", "shop-3001"}, append(report.Added[:3], report.Added[2999]))
}

func TestANameIsSpeltAsAKeyboardTypesIt(t *testing.T) {
	assert.Equal(t, "caf\u00e9", names{}.take("Cafe\u0301", shop))
}

func TestKeysAsManagersExportThem(t *testing.T) {
	for typed, want := range map[string]string{
		"otpauth://totp/100% Bank:u?secret=" + rfcKey + "&issuer=100% Bank&digits=8": "94287082",
		"otpauth://totp/C# or not?:u?issuer=C#&secret=" + rfcKey:                     "287082",
		// RFC 4226's number for this key and step is 1094287082, here in Steam's 26 characters.
		"steam://" + rfcKey: "PV9M4",
	} {
		address, err := parseTOTP(typed)
		require.NoError(t, err, typed)
		code, _, err := codeAt(address, time.Unix(59, 0))
		require.NoError(t, err)
		assert.Equal(t, want, code, typed)
	}
}
