package daemon

import (
	"log/slog"

	"gopkg.in/natefinch/lumberjack.v2"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/api"
)

const logMegabytes = 2

// startLog sends slog's output, masked, to a file of bounded size and one older file.
func startLog(home settings.Home, redactor *redact.Redactor) (stop func()) {
	file := &lumberjack.Logger{Filename: home.Path(api.LogFile), MaxSize: logMegabytes, MaxBackups: 1}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{
		// Values are masked before they are quoted, while their line breaks and quotes are still unescaped.
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
				attr.Value = slog.StringValue(redactor.Text(attr.Value.String()))
			}
			return attr
		},
	})))
	return func() { _ = file.Close() }
}
