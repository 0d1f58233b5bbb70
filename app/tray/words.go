package tray

import (
	"fmt"
	"html"
	"strings"
	"sync"

	"github.com/jeandeaual/go-locale"

	"pillion/backend"
)

// look is the tray as it is drawn.
type look struct{ icon, status, window, control, mode, quit string }

var systemLanguage = sync.OnceValue(func() string {
	language, _ := locale.GetLanguage()
	return language
})

// wording chooses between a phrase in English and in Simplified Chinese.
func wording(lang string) func(english, chinese string) string {
	if lang == "" {
		lang = systemLanguage()
	}
	if lang == "zh" || strings.HasPrefix(lang, "zh-") {
		return func(_, chinese string) string { return chinese }
	}
	return func(english, _ string) string { return english }
}

func lookOf(state State) look {
	say := wording(state.Lang)
	l := look{
		icon: "idle", status: say("No agent is browsing", "没有智能体在浏览"), window: say("Show window", "显示窗口"),
		control: say("Take over", "接管"), mode: say("Window mode", "窗口模式"), quit: say("Quit", "退出"),
	}
	switch {
	case state.Asking != "":
		l.icon, l.status = "needed", fmt.Sprintf(say("%s needs you", "%s 需要你"), state.Asking)
	case state.Driving != "":
		l.icon, l.status = "driving", fmt.Sprintf(say("%s is browsing", "%s 正在浏览"), state.Driving)
	case state.Held:
		l.status = say("You are in control", "现在由你控制")
	}
	if state.WindowShown {
		l.window = say("Hide window", "隐藏窗口")
	}
	if state.Held {
		l.control = say("Hand back", "交还")
	}
	if state.Windowed {
		l.mode = say("Leave window mode", "退出窗口模式")
	}
	return l
}

// WindowTitle names the agent that waits for the person, if one does.
func WindowTitle(summary backend.Summary) string {
	if summary.Asking == "" {
		return "Pillion"
	}
	return lookOf(State{Summary: summary}).status + " - Pillion"
}

// literal escapes title, so that a menu does not read a character of an agent's name as an access key marker.
func literal(title, system string) string {
	if mark := map[string]string{"linux": "_", "windows": "&"}[system]; mark != "" {
		return strings.ReplaceAll(title, mark, mark+mark)
	}
	return title
}

// Notification returns the notification text for an agent's request, escaped for the given system.
func Notification(request backend.Request, lang, system string) (title, body string) {
	say := wording(lang)
	title, body = say("%s asks to use a site", "%s 请求使用一个网站"), request.Site
	switch {
	case request.Site == "":
		title, body = say("%s needs your help", "%s 需要你的帮助"), request.Message
	case request.SignIn != "":
		title, body = say("%s asks to use a saved sign-in", "%s 请求使用已保存的登录信息"), request.SignIn+"\n"+request.Site
	case request.Topic == "text":
		title, body = say("%s asks to send text to another site", "%s 请求向另一个网站发送文字"), request.From+" → "+request.Site
	case request.Topic == "local":
		title = say("%s asks to open a local address", "%s 请求打开一个本地地址")
	case request.Topic == "flow":
		title = say("%s asks to change your flow", "%s 请求更改你的流程")
	}
	title = fmt.Sprintf(title, request.Agent)
	switch system {
	case "linux": // The body is markup.
		body = html.EscapeString(body)
	case "windows": // Both end up in a CDATA section, inside a string that PowerShell may expand.
		plain := strings.NewReplacer("]]>", "]] >", "$", "＄", "`", "'", "\n", " ", "\r", " ")
		title, body = plain.Replace(title), plain.Replace(body)
	}
	return title, body
}
