/** Simplified Chinese for pointing and commenting. */
export const comments = {
  Comment: "评论",
  Comments: "评论",
  "Comment {number}": "评论 {number}",
  "Your comment": "你的评论",
  "Click an element, or drag over an area.": "点击一个元素，或拖出一个区域。",
  "Tap an element, or hold and drag over an area.": "轻点一个元素，或按住后拖出一个区域。",
  "These comments are not sent yet.": "这些评论尚未发送。",
  "Hand back sends them.": "交还时会一并发送。",
  "Use the page": "使用网页",
  "Add more": "继续添加",
  "Discard all": "全部放弃",
  Send: "发送",
  "{agent} gets your comments with its next call.": "{agent} 下次调用时会收到你的评论。",
  "Sent. Tell your agent to look at this tab.": "已发送。请让你的智能体查看此标签页。",
  "You commented: {object}": "你评论了：{object}",
  "A tab holds {count} comments. Send these first.": "一个标签页最多有 {count} 条评论。请先发送这些。",
  "This page is closed to agents, so they cannot be shown a part of it.":
    "此网页不对智能体开放，因此不能向它们展示其中的内容。",
  "Nothing could be pinned there. Try again.": "无法在该处添加评论。请重试。",
};
