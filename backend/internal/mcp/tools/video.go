package tools

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
)

func startVideo(c *call, path string) error {
	c.Last().Op = "video_start"
	if err := c.Use(control.Act); err != nil {
		return err
	}
	if err := c.Read(c.Page.Video.Start); err != nil {
		return err
	}
	c.reply.say(c.header())
	c.reply.sayf("Recording, for up to %d minutes. Save it with action video_stop before your turn ends.",
		int(page.VideoLimit.Minutes()))
	if path != "" {
		c.reply.say("Give the path then.")
	}
	return nil
}

func stopVideo(c *call, path string) error {
	c.Last().Op = "video_stop"
	extension := filepath.Ext(path)
	if path != "" && !strings.EqualFold(extension, ".mp4") {
		return fault.Invalid("A video is an MP4 file. Give a path that ends in .mp4.")
	}
	if err := c.Use(control.Read); err != nil {
		return err
	}
	stem := strings.TrimSuffix(cmp.Or(path, defaultPath(c, "")), extension)
	return c.Page.Video.Stop(c.Ctx, func(video page.Video) error {
		var files, rows []string
		for i, part := range video.Parts {
			name := stem
			if i > 0 {
				name += fmt.Sprint("-", i+1)
			}
			saved, err := c.Save(name+cmp.Or(extension, ".mp4"), part)
			if err != nil {
				for _, file := range files {
					_ = os.Remove(file) // If this fails, the next try reports that the name is taken.
				}
				return fault.New(fault.CodeOf(err), "%s The recording has stopped, and is kept until you save it.",
					fault.MessageOf(err))
			}
			files, rows = append(files, saved), append(rows, fmt.Sprintf("Saved %s (%d bytes)", saved, len(part)))
		}
		c.reply.say(c.header())
		c.reply.say(rows...)
		if len(files) > 1 {
			c.reply.say("It paused while the person held the tab, so it is in parts.")
		}
		if video.Cut {
			c.reply.sayf("It stopped by itself after %d minutes.", int(page.VideoLimit.Minutes()))
		}
		return nil
	})
}
