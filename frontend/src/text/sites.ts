/** Simplified Chinese for the site's menu, and for bringing a sign-in from the person's own browser. */
export const sites = {
  "This site": "此网站",
  "This site: {security}": "此网站：{security}",
  "Use my Chrome’s sign-in": "使用我的 Chrome 登录状态",
  "Use my Chrome’s sign-in for this site…": "为此网站使用我的 Chrome 登录状态…",
  "Undo the sign-in for {site}": "撤销 {site} 的登录状态",
  "Delete this site’s cookies…": "删除此网站的 Cookie…",
  "Delete the cookies of {site}?": "删除 {site} 的 Cookie 吗？",
  "This signs you and your agents out of it in Pillion, and empties the page’s local storage.":
    "这会让你和智能体在 Pillion 中退出该网站，并清空此网页的本地存储。",
  "The cookies and storage of {site} are as they were before.": "{site} 的 Cookie 和存储已恢复原状。",
  "Pillion copies the site’s cookies and local storage, in place of those that it has. Agents can then act there as you.":
    "Pillion 会复制该网站的 Cookie 和本地存储，替换已有的内容。之后智能体可以在那里以你的身份操作。",
  "{site}, where it sent you to sign in": "{site}（它让你前往登录的网站）",
  "Ask in {browser}": "在 {browser} 中询问",
  "Open {browser}, with the Pillion extension on and up to date.":
    "请打开 {browser}，并确保 Pillion 扩展已启用且为最新版本。",
  "First pair your Chrome or Edge with Pillion. That is needed only once.":
    "请先将你的 Chrome 或 Edge 与 Pillion 配对。只需配对一次。",
  "Answer in the window that {browser} has opened.": "请在 {browser} 打开的窗口中作答。",
  "Cookies that Pillion’s browser refused: {refused}.": "Pillion 的浏览器拒绝了 {refused} 个 Cookie。",
  "Your browser has nothing for {site}. Sign in there first.": "你的浏览器中没有 {site} 的数据。请先在那里登录。",
  "Copied for {site}: cookies ({cookies}) and stored items ({items}).":
    "已为 {site} 复制 {cookies} 个 Cookie 和 {items} 个存储项。",
  "The tab shows {site}, which may need your sign-in too.": "标签页现在显示 {site}，它可能也需要你的登录状态。",
  "Check that the page shows you as signed in.": "请确认网页显示你已登录。",
  Undo: "撤销",
  "Use it for {site}": "也用于 {site}",
  "You brought your browser’s sign-in for {object}": "你带入了浏览器中 {object} 的登录状态",
  "You undid the sign-in for {object}": "你撤销了 {object} 的登录状态",
  "You deleted the cookies of {object}": "你删除了 {object} 的 Cookie",
  "The extension in {browser} could not ask you. Reload it at chrome://extensions.":
    "{browser} 中的扩展无法询问你。请在 chrome://extensions 重新加载它。",
  "You did not allow it in {browser}, so nothing was copied.": "你没有在 {browser} 中允许，因此没有复制任何内容。",
  "Pillion cannot change the cookies of this tab’s browser.": "Pillion 无法更改此标签页所在浏览器的 Cookie。",
  "That browser is not connected. Open it, and try again.": "该浏览器未连接。请打开它，然后重试。",
  "That can no longer be undone. Delete the site’s cookies from its menu instead.":
    "已无法撤销。请改为从网站菜单中删除它的 Cookie。",
};
