/** Simplified Chinese for the guard, and for what else keeps the person's sign-ins safe. */
export const guard = {
  "Let {agent} send text from {from} to {site}?": "允许 {agent} 把 {from} 的文字发送到 {site} 吗？",
  "It read this on {from}, where you are signed in. A page may have told it to.":
    "它在你已登录的 {from} 上读到了这段文字。这可能是某个网页指使的。",
  "Let {agent} open {site}?": "允许 {agent} 打开 {site} 吗？",
  "That is on your computer or network, and a public page may have sent it there.":
    "该地址在你的电脑或网络上，可能是某个公开网页指使它前往的。",
  "Let {agent} change your flow {site}?": "允许 {agent} 更改你的流程 {site} 吗？",
  "It wants to replace, edit or delete it. Look at its steps before you run it again.":
    "它想替换、编辑或删除该流程。再次运行之前请查看其步骤。",
  "{agent} asks to send text to another site": "{agent} 请求向另一个网站发送文字",
  "{agent} asks to open a local address": "{agent} 请求打开一个本地地址",
  "{agent} asks to change your flow": "{agent} 请求更改你的流程",
  "Asked to send text: {object}": "请求发送文字：{object}",
  "Asked to open a local address: {object}": "请求打开本地地址：{object}",
  "Asked to change your flow {object}": "请求更改你的流程{object}",
  "Guard your sign-ins and your network": "守护你的登录信息和网络",
  "Asks before a signed-in site’s text goes to another site, and before a page leads an agent to a local address.":
    "在已登录网站的文字被发往其他网站之前，以及网页把智能体引向本地地址之前，先询问你。",
  "Your lasting answers": "你的长期答复",
  "Text from {from} to {site}": "从 {from} 发往 {site} 的文字",
  "The local address {site}": "本地地址 {site}",
  "Sign-ins and flows": "登录信息和流程",
  "Let {name} fill your saved sign-ins and change flows": "允许 {name} 填写已保存的登录信息并更改流程",
  "Your password was not typed": "你的密码没有输入",
  "An agent’s script has run on {site}, and may have left something that could catch it.":
    "智能体的脚本曾在 {site} 上运行，可能留下了能截获密码的东西。",
  "Clean and reload": "清理并重新加载",
  "Your sign-ins are locked away": "你的登录状态已被锁起",
  "The system’s keychain was locked when the browser started. Nothing is lost: unlock it, then restart the browser.":
    "浏览器启动时系统钥匙串处于锁定状态。没有丢失任何内容：请解锁后重启浏览器。",
};
