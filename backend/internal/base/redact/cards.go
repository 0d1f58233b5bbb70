package redact

import (
	"regexp"
	"strings"
)

var (
	cardShapes = []*regexp.Regexp{
		regexp.MustCompile(`^\d{4}(?:[ +\x{a0}-]\d{4}){3}[ +\x{a0}-]\d{3}`),
		regexp.MustCompile(`^(?:\d{4}(?:[ +\x{a0}-]\d{4}){3}|\d{4}[ +\x{a0}-]\d{6}[ +\x{a0}-]\d{4,5}|\d{14,19})`),
	}
	// Visa, Mastercard, Mir, American Express, Diners, JCB, Discover and UnionPay, each at its lengths.
	cardIssuer = regexp.MustCompile(
		`^(?:4\d{15}|5[1-5]\d{14}|2[2-7]\d{14}|3[47]\d{13}|3[0689]\d{12}|35\d{14}|6[045]\d{14}|62\d{14,17})$`)
	// One long number in ten passes the card checksum, so only the words around it mark it as a card number.
	cardWords = `(?:\b|_)(?:cards?|card_?n[a-z]*|credit_?card|visa|master ?card|amex|` +
		`american express|discover|unionpay|jcb|maestro|cc(?:_?n[a-z]*)?|pan)(?:\b|_)|卡号|卡號|银行卡|銀行卡|信用卡|借记卡`
	namesCard   = regexp.MustCompile(cardWords)
	cardFollows = regexp.MustCompile(`^\W{1,6}(?:` + cardWords + `|exp(?:ir[a-z]*)?\b|cv[vc]\b|(?:0[1-9]|1[0-2]) ?/ ?\d\d\b[^/])`)
	otherNumber = regexp.MustCompile(
		`(?:(?:order|invoice|tracking|reference|transaction|serial|imei|ticket)(?:[ _-]?(?:number|no|id|is))*|订单号?|` +
			`单号|编号|流水号)(?:[\s:：#=."*\\]|\[e\d+\] \w+|text)*$|\w[/_-]$|\d\.$`)
)

// labelReach is how far before a number its label may be.
const labelReach = 64

// findCards remembers each number that its label or column identifies as a card number, so that it is masked
// wherever else it appears.
func (r *Redactor) findCards(p *passage) {
	columns := columnFinder{text: p.lower}
	for at := 0; at+14 <= len(p.text); at++ {
		if c := p.text[at]; c < '2' || c > '6' || !isDigit(p.text[at+3]) || !startsWord(p.text, at) {
			continue
		}
		for _, shape := range cardShapes {
			number := shape.FindString(after(p.text, at, 32))
			end := at + len(number)
			if number == "" || !endsWord(p.text, end) || !isCardNumber(number) {
				continue
			}
			label, inTable := columns.headerAt(at)
			if !inTable {
				label = before(p.lower, at, labelReach)
			}
			if namesCard.MatchString(label) && !otherNumber.MatchString(label) ||
				!inTable && cardFollows.MatchString(after(p.lower, end, 24)+" ") {
				p.add(at, end)
				r.RememberSeen(number)
			}
		}
	}
}

// columnFinder finds the header row of the table at a position, for positions in increasing order.
type columnFinder struct {
	text string
	// header is the first row of the run of rows that ends at next.
	header string
	next   int
	row    int
}

func (c *columnFinder) headerAt(at int) (header string, inTable bool) {
	for c.next <= at {
		line, _, _ := strings.Cut(c.text[c.next:], "\n")
		if !strings.Contains(line, " | ") {
			c.header = ""
		} else if c.header == "" {
			c.header = line
		}
		c.row, c.next = c.next, c.next+len(line)+1
	}
	headers, column := strings.Split(c.header, " | "), strings.Count(c.text[c.row:at], " | ")
	if c.header == "" || column >= len(headers) || strings.HasPrefix(c.text[c.row:], c.header) {
		return "", false
	}
	// A table may also have its labels in the first column.
	return headers[column] + " " + c.text[c.row:c.row+indexOrEnd(c.text[c.row:at], " | ")], true
}

// cardSpellings are the ways to write a card's number; there are none for any other secret.
func cardSpellings(secret string) (all []string) {
	digits := strings.NewReplacer(" ", "", "-", "", "+", "", "\u00a0", "").Replace(secret)
	if strings.Trim(digits, "0123456789") != "" || !isCardNumber(digits) {
		return nil
	}
	groups := []string{digits[:4], digits[4:10], digits[10:]}
	if len(digits) >= 16 {
		groups = strings.Fields(strings.Join([]string{digits[:4], digits[4:8], digits[8:12], digits[12:16], digits[16:]}, " "))
	}
	for _, between := range []string{"", " ", "-", "+", "\u00a0", "%20"} {
		all = append(all, strings.Join(groups, between))
	}
	return all
}

func isCardNumber(number string) bool {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, number)
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0 && cardIssuer.MatchString(digits)
}
