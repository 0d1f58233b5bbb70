/** Simplified Chinese for each code that the backend sends; see backend/internal/base/phrase. */
export const messages = {
  "Nothing is being recorded.": "当前没有在录制。",
  "Nothing was recorded. Press Record, and then do the job.": "没有录制到任何内容。请先点击“录制”，再进行操作。",
  "The flow has changed. Look at its steps again.": "流程已更改。请重新查看它的步骤。",
  "Another flow is running. Wait for it, or stop it.": "另一个流程正在运行。请等待它结束或将其停止。",
  "There is no flow named {name}.": "没有名为 {name} 的流程。",
  "There is already a flow named {name}.": "已有名为 {name} 的流程。",
  "A name has up to 64 letters, digits, spaces, hyphens and underscores.":
    "名称最多 64 个字符，可包含文字、数字、空格、连字符和下划线。",
  "The browser did not answer in time.": "浏览器没有及时响应。",
  "The page has crashed. Reload it.": "网页已崩溃。请重新加载。",
  "Answer the page’s question first.": "请先回答网页的问题。",
  "That address cannot be opened. Check it.": "无法打开该地址。请检查后重试。",
  "Debugging was cancelled in your browser. Hand the tab back to see it here.":
    "你的浏览器已取消调试。交还该标签页后才能在这里查看。",
  "The browser does not allow that in this tab.": "浏览器不允许在此标签页中这样做。",
  "The browser cannot be reached. Check that it is running, and try again.":
    "无法连接浏览器。请确认它正在运行，然后重试。",
  "The page has changed. Try again.": "网页已变化。请重试。",
  "That did not work: {cause}": "操作未成功：{cause}",
  "Pillion is not connected.": "未连接到 Pillion。",
  "This can only be done on the computer that runs Pillion.": "只能在运行 Pillion 的电脑上执行此操作。",
  "Too many commands are waiting. Try again in a moment.": "等待中的操作过多。请稍后重试。",
  "This page shows no sign-in form that {name} fits.": "此网页上没有适用于 {name} 的登录表单。",
  "An agent’s script or mock may be in this page. Reload it, or open it in a new tab, and fill it again.":
    "此网页中可能有智能体的脚本或模拟响应。请重新加载或在新标签页中打开，然后再次填写。",
  "A password is only filled into a password field. If the page shows it, hide it again.":
    "密码只会填入密码框。如果网页正在显示密码，请先将其隐藏。",
  "This page is not encrypted, so nothing was filled.": "此网页未加密，因此没有填写任何内容。",
  "The page did not take all of it. Check its fields.": "网页没有接受全部内容。请检查各个输入框。",
  "That sign-in is no longer on offer. Add it in the settings.": "该登录信息已无法在此保存。请在设置中添加。",
  "“{name}” cannot be a name. Use up to {count} letters, digits and . _ - @ +, with no spaces.":
    "“{name}”不能用作名称。请使用不超过 {count} 个字母、数字和 . _ - @ +，且不含空格。",
  "Give a password or a command that prints it, and not both.": "请提供密码或输出密码的命令，二者只能选其一。",
  "A user name or password is one line of UTF-8 text, up to {count} bytes.":
    "用户名和密码必须是一行 UTF-8 文本，不超过 {count} 字节。",
  "A sign-in needs a site, such as https://example.com.": "登录信息需要一个网站，例如 https://example.com。",
  "Changing the sites of {name} needs its password again.": "更改 {name} 的网站需要再次输入其密码。",
  "That is not the saved password of {name}, so its TOTP key cannot move to other sites. Give the saved password, or the key too.":
    "这不是 {name} 已保存的密码，因此其 TOTP 密钥不能用于其他网站。请输入已保存的密码，或同时提供密钥。",
  "That is no TOTP key. Give the letters and digits that the site shows beside its QR code, or an otpauth://totp address, and not a code.":
    "这不是 TOTP 密钥。请输入网站在二维码旁显示的字母和数字，或 otpauth://totp 地址，而不是验证码。",
  "The file is not UTF-8 text, and a guess could change a password. Export it again, or save it as CSV UTF-8.":
    "该文件不是 UTF-8 文本，猜测编码可能会改变密码。请重新导出，或另存为 CSV UTF-8。",
  "No row names a url and a password column. Give the CSV file that your password manager exports.":
    "找不到包含 url 和 password 列的表头。请选择密码管理器导出的 CSV 文件。",
  "Line {line} is not valid CSV ({cause}), so nothing was imported. Export the file again.":
    "第 {line} 行不是有效的 CSV（{cause}），因此没有导入任何内容。请重新导出文件。",
  "{path} is damaged, or its key is another. Restore both from a backup, or delete it to start afresh.":
    "{path} 已损坏，或密钥不匹配。请从备份恢复两者，或删除它以重新开始。",
  "{key} is missing, so the saved sign-ins cannot be read. Restore it, or delete {path} to start afresh.":
    "缺少 {key}，无法读取已保存的登录信息。请恢复它，或删除 {path} 以重新开始。",
  "The system’s keychain lacks the key to the saved sign-ins. Restore it, or delete {path} to start afresh.":
    "系统钥匙串中没有已保存登录信息的密钥。请恢复它，或删除 {path} 以重新开始。",
  "The system’s keychain is locked or out of reach ({cause}). Nothing is lost: unlock it and try again.":
    "系统钥匙串已锁定或无法访问（{cause}）。数据没有丢失：请解锁后重试。",
  "The command that gives the password of {name} failed ({cause}). Is your password manager unlocked?":
    "获取 {name} 密码的命令失败（{cause}）。密码管理器是否已解锁？",
  "“{site}” is not a site. Write it like https://example.com, and name each subdomain by itself.":
    "“{site}”不是网站。请写成 https://example.com 的形式，并逐个列出子域名。",
  "{site} is not encrypted, and a sign-in is only filled over HTTPS or on this computer. Give its https address.":
    "{site} 未加密，登录信息只会在 HTTPS 或本机网页中填写。请提供其 https 地址。",
  "A sign-in needs a password, or a command that prints it.": "登录信息需要密码，或输出密码的命令。",
  "No sign-in is saved as “{name}”.": "没有名为“{name}”的登录信息。",
  "This browser cannot open private tabs.": "此浏览器无法打开无痕标签页。",
  "No tab is open.": "没有打开的标签页。",
  "That tab has been closed.": "该标签页已关闭。",
  "An agent is acting in this tab. Take over first.": "智能体正在此标签页中操作。请先接管。",
  "The message is not a command: {cause}": "该消息不是命令：{cause}",
  "There is no command named “{name}”. Reload the viewer.": "没有名为“{name}”的命令。请重新加载查看器。",
  "The arguments of {name} cannot be read: {cause}": "无法读取 {name} 的参数：{cause}",
  "“{name}” grew while it was sent. Choose it again.": "“{name}”在发送过程中变大了。请重新选择。",
  "A viewer may upload {size} GiB in {count} files. Reload it to send more.":
    "一个查看器最多可上传 {count} 个文件，共 {size} GiB。重新加载后可继续上传。",
  "“{name}” cannot be the name of a file here. Rename it.": "“{name}”在这里不能用作文件名。请重命名。",
  "A file did not arrive whole. Choose it again.": "有文件没有完整送达。请重新选择。",
  "The page no longer asks for a file.": "网页已不再请求文件。",
  "This browser cannot be given a folder. Use Pillion’s own browser.":
    "无法把文件夹交给此浏览器。请使用 Pillion 自带的浏览器。",
  "The page changed before the files had arrived, so it was not given them.":
    "文件送达之前网页已变化，因此没有交给它。",
  "Files of the computer that runs Pillion can only be opened there.":
    "运行 Pillion 的电脑上的文件只能在那台电脑上打开。",
  "This page could not be saved as a PDF.": "无法把此网页另存为 PDF。",
  "Cancel this download in the browser that makes it.": "请在进行此下载的浏览器中取消它。",
  "That download is no longer listed.": "该下载已不在列表中。",
  "The file has been moved or deleted.": "文件已被移动或删除。",
  "That is not the size of a screen.": "这不是有效的屏幕尺寸。",
  "Zoom goes from 25% to 500%.": "缩放范围是 25% 到 500%。",
  "This tab has a window of its own. Zoom it there.": "此标签页有自己的窗口。请在那里缩放。",
  "Pillion is not connected to this tab.": "Pillion 未连接到此标签页。",
  "Files cannot be dropped into this browser. Use the page’s own button.":
    "无法把文件拖入此浏览器。请使用网页自己的按钮。",
  "The image cannot be read, or is too large.": "无法读取图片，或图片太大。",
  "The image could not be loaded ({cause}).": "无法加载图片（{cause}）。",
  "The browser is being downloaded already.": "浏览器已经在下载了。",
  "The browser could not open a window. Window mode needs a desktop on the computer that runs Pillion.":
    "浏览器无法打开窗口。窗口模式要求运行 Pillion 的电脑有桌面环境。",
  "That proxy has no host. Write it like socks5://127.0.0.1:1080.":
    "该代理缺少主机名。请写成 socks5://127.0.0.1:1080 这样的形式。",
  "Port {port} is in use or reserved. Choose another, or 0 for any free one.":
    "端口 {port} 已被占用或保留。请另选一个，或填 0 自动选择。",
  "There is no port {port}. Ports go from 1 to 65535.": "没有端口 {port}。端口范围是 1 到 65535。",
  "{path} is a file. Choose a folder.": "{path} 是文件。请选择文件夹。",
  "There is no setting named “{key}”.": "没有名为“{key}”的设置。",
  "“{setting}” cannot take that value. {allowed}": "“{setting}”不能设为该值。{allowed}",
  "The settings must be inside braces.": "设置必须写在花括号内。",
  "{key} already has another value on line {line}. Remove one of the two.":
    "{key} 在第 {line} 行已有另一个值。请删除其中一个。",
  "The file cannot be read: {cause}": "无法读取文件：{cause}",
  "Nothing was saved, because settings.json has a mistake on line {line}. Correct it first.":
    "未保存，因为 settings.json 第 {line} 行有错误。请先改正。",
  "The text at column {column} is not valid JSON.": "第 {column} 列的内容不是有效的 JSON。",
  "The text at column {column} is not valid JSON. Write each backslash twice.":
    "第 {column} 列的内容不是有效的 JSON。每个反斜杠都要写两次。",
  "A comma or a closing bracket is missing before column {column}.": "第 {column} 列之前缺少逗号或右括号。",
  "The file was written by a newer Pillion. Update Pillion.": "该文件由更新版本的 Pillion 写入。请更新 Pillion。",
  "{path} is damaged, and is left as it is. Restore it, or delete it to start afresh.":
    "{path} 已损坏，未作改动。请恢复该文件，或删除它以重新开始。",
  "Cannot save {path}. Check that the disk has room and the folder can be written to.":
    "无法保存 {path}。请确认磁盘有空间且文件夹可写。",
  "“{typed}” is not a site. Write it like example.com, or like *.example.com to include its subdomains.":
    "“{typed}”不是网站。请写成 example.com，或写成 *.example.com 以包含其子域名。",
  "{count} devices are paired, which is the limit. Remove one first.":
    "已配对 {count} 台设备，达到上限。请先移除一台。",
  "Set “{setting}” to one address of this computer, such as 192.168.1.20:17430, or 127.0.0.1:17430 behind a tunnel.":
    "请把“{setting}”设为这台电脑的一个地址，例如 192.168.1.20:17430；使用隧道时设为 127.0.0.1:17430。",
  "Cannot listen on {address}. Set “{setting}” to a free port on an address of this computer.":
    "无法监听 {address}。请把“{setting}”设为这台电脑某个地址上的空闲端口。",
  "The certificate for sharing cannot be made: {cause}": "无法生成共享所需的证书：{cause}",
  "The viewer is not shared. Turn sharing on, with an address, first.": "查看器尚未共享。请先填写地址并开启共享。",
  "The extension is newer than Pillion. Update Pillion.": "扩展程序比 Pillion 新。请更新 Pillion。",
  "The extension is older than Pillion. Run `pillion pair --path`, then reload the extension on the browser's extensions page.":
    "扩展程序比 Pillion 旧。请运行 `pillion pair --path`，然后在浏览器的扩展程序页面重新加载它。",
  "This browser gives extensions no {name} interface. Update the browser, or ask its administrator to allow that.":
    "此浏览器没有向扩展程序提供 {name} 接口。请更新浏览器，或请管理员放行。",
  "That request has been answered, or its browser has closed. Wait for it to ask again.":
    "该请求已被答复，或其浏览器已关闭。请等它再次请求。",
  "There is no browser at {path}. Correct “{setting}”, or clear it.": "{path} 处没有浏览器。请更正或清空“{setting}”。",
  "{browser} is version {version}, and Pillion needs {oldest} or later. Update it.":
    "{browser} 的版本是 {version}，而 Pillion 需要 {oldest} 或更高版本。请更新它。",
  "This system denies {browser} its sandbox. Install Chrome or Edge from its maker’s package, or on Ubuntu allow it in AppArmor as the manual’s Packages page shows.":
    "此系统不允许 {browser} 使用沙盒。请安装官方的 Chrome 或 Edge 软件包；在 Ubuntu 上也可以按手册的 Packages 页在 AppArmor 中允许它。",
  "{browser} is a Flatpak, whose sandbox can hide Pillion’s folder and your files from it. Install Chrome or Edge from its maker’s package, or run: pillion install-browser":
    "{browser} 是 Flatpak 应用，其沙盒可能使它无法访问 Pillion 的文件夹和你的文件。请安装官方的 Chrome 或 Edge 软件包，或运行：pillion install-browser",
  "{browser} is a Flatpak that may not write to Pillion’s folder, so it would forget every sign-in. To allow it, run: {command}":
    "{browser} 是 Flatpak 应用，无权写入 Pillion 的文件夹，因此会丢失所有登录状态。要允许写入，请运行：{command}",
  "{browser} is confined, as a snap is, and cannot use Pillion’s folder. Install Chrome or Edge from its maker’s package, or run: pillion install-browser":
    "{browser} 受到限制（例如 snap），无法使用 Pillion 的文件夹。请安装官方的 Chrome 或 Edge 软件包，或运行：pillion install-browser",
  "macOS runs this copy of Pillion from a temporary place. Move it into Applications, and open it again.":
    "macOS 正从临时位置运行这个 Pillion。请把它移到“应用程序”文件夹，然后重新打开。",
  "This Pillion runs inside another program. Use the pillion command instead.":
    "这个 Pillion 运行在另一个程序中。请改用 pillion 命令。",
  "Pillion needs Chrome, Edge, Brave or Chromium.": "Pillion 需要 Chrome、Edge、Brave 或 Chromium。",
  "The browser did not start. Check the advanced settings. It said: {cause}":
    "浏览器未能启动。请检查高级设置。它的输出：{cause}",
  "There is no Chrome for Testing for {system}. Install Chromium with the package manager.":
    "没有适用于 {system} 的 Chrome for Testing。请用软件包管理器安装 Chromium。",
  "Chrome for Testing could not be downloaded. Check the connection and “{setting}”, or install a browser yourself.":
    "无法下载 Chrome for Testing。请检查网络连接和“{setting}”，或自行安装浏览器。",
  "The downloaded browser is in use. Close it first.": "已下载的浏览器正在使用中。请先关闭它。",
  "This browser has {count} tabs, which is the limit. Close some first.":
    "此浏览器已有 {count} 个标签页，达到上限。请先关闭一些。",
  "This browser takes up to {size} MB in one upload. Choose fewer files.":
    "此浏览器一次最多上传 {size} MB。请少选一些文件。",
  "This device may not use saved sign-ins or change flows. Allow it on the computer, in Settings under Sharing.":
    "此设备不能使用已保存的登录信息或更改流程。请在电脑上的“设置”>“共享”中允许。",
  "{key} is no setting. Did you mean {meant}?": "{key} 不是设置项。你是指 {meant} 吗？",
  "“{host}” is not the name of a server. Write it like example.com.":
    "“{host}”不是服务器名称。请写成 example.com 的形式。",
  "Pillion cannot make {path} or write to it. Choose another folder.":
    "Pillion 无法创建或写入 {path}。请另选一个文件夹。",
  "There is no program at {path}. Correct the path, or leave it empty.": "{path} 处没有程序。请更正路径，或留空。",
  "{path} did not start as a browser. Give the path of Chrome, Edge, Brave or Chromium. It said: {cause}":
    "{path} 未能作为浏览器启动。请填写 Chrome、Edge、Brave 或 Chromium 的路径。它的输出：{cause}",
};
