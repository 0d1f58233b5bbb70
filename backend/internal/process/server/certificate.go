package server

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"slices"
	"time"

	"pillion/backend/internal/base/settings"
)

const certificateVersion = 1

// storedCertificate is certificate.json, in PEM.
type storedCertificate struct {
	Certificate string `json:"certificate"`
	Key         string `json:"key"`
}

// certificateFor returns a self-signed certificate for names. It is kept while it is still usable, since every device
// has to accept a new one by hand.
func certificateFor(home settings.Home, names []string) (tls.Certificate, error) {
	path := home.Path("certificate.json")
	var stored storedCertificate
	if err := settings.Load(path, certificateVersion, &stored); err != nil {
		return tls.Certificate{}, err
	}
	kept, err := stored.parse()
	if err != nil && stored != (storedCertificate{}) {
		return kept, settings.Damaged(path, err)
	}
	if err == nil && time.Until(kept.Leaf.NotAfter) > 30*24*time.Hour &&
		!slices.ContainsFunc(names, func(name string) bool { return kept.Leaf.VerifyHostname(name) != nil }) {
		return kept, nil
	}
	stored, err = selfSign(names)
	if err == nil {
		err = settings.Save(path, certificateVersion, stored)
	}
	if err != nil {
		return tls.Certificate{}, err
	}
	return stored.parse()
}

func (s storedCertificate) parse() (tls.Certificate, error) {
	return tls.X509KeyPair([]byte(s.Certificate), []byte(s.Key))
}

func selfSign(names []string) (storedCertificate, error) {
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "Pillion"},
		NotBefore: time.Now().Add(-24 * time.Hour),
		// Apple's systems refuse a certificate that lasts more than 825 days.
		NotAfter:    time.Now().AddDate(2, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, name := range names {
		if ip := net.ParseIP(name); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return storedCertificate{}, err
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return storedCertificate{}, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return storedCertificate{
		Certificate: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		Key:         string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})),
	}, err
}
