package traffic

import "github.com/chromedp/cdproto/network"

// Timing is where a request's time went, in milliseconds. A phase that did not happen is 0.
type Timing struct {
	Queued, DNS, Connect, Send, Wait, Receive float64
	// TLS is part of Connect.
	TLS float64
}

// Total is the sum of the phases.
func (t Timing) Total() float64 { return t.Queued + t.DNS + t.Connect + t.Send + t.Wait + t.Receive }

// Timing uses the browser's own clock where the request reached the network, and Pillion's otherwise.
func (r Request) Timing() Timing {
	if r.phases == nil {
		end := r.Answered
		if end.IsZero() {
			end = r.Ended
		}
		return Timing{Wait: max(0, end.Sub(r.Started).Seconds()*1000), Receive: max(0, r.Ended.Sub(end).Seconds()*1000)}
	}
	return timingOf(r.phases, r.issued, r.finished)
}

func timingOf(p *network.ResourceTiming, issued, finished float64) Timing {
	span := func(start, end float64) float64 { return max(0, end-max(0, start)) }
	t := Timing{
		DNS: span(p.DNSStart, p.DNSEnd), Connect: span(p.ConnectStart, p.ConnectEnd), TLS: span(p.SslStart, p.SslEnd),
		Send: span(p.SendStart, p.SendEnd), Wait: span(p.SendEnd, p.ReceiveHeadersEnd),
		Receive: span(p.ReceiveHeadersEnd, (finished-p.RequestTime)*1000),
	}
	t.Queued = max(0, (p.RequestTime-issued)*1000+max(0, p.SendStart)-t.DNS-t.Connect)
	return t
}
