package chromium

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// unzip unpacks archive below folder, keeping executable bits and the links of a macOS bundle.
func unzip(archive, folder string) error {
	entries, err := zip.OpenReader(archive)
	if err != nil {
		return fmt.Errorf("the archive is damaged: %w", err)
	}
	defer func() { _ = entries.Close() }()
	// Nothing done through a Root can leave it, not even by way of a link.
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, entry := range entries.File {
		if err := unpack(entry, root); err != nil {
			return fmt.Errorf("cannot unpack %q: %w", entry.Name, err)
		}
	}
	// A link can be checked only once every path that it passes through exists.
	for _, entry := range entries.File {
		if entry.Mode()&fs.ModeSymlink != 0 {
			if _, err := root.Stat(entry.Name); err != nil {
				return fmt.Errorf("the link %q leads nowhere inside the archive: %w", entry.Name, err)
			}
		}
	}
	return nil
}

func unpack(entry *zip.File, root *os.Root) error {
	name := filepath.Clean(entry.Name)
	if entry.Mode().IsDir() {
		return root.MkdirAll(name, 0o755)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	if entry.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, 4096))
		if err != nil {
			return err
		}
		return root.Symlink(string(target), name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.Mode().Perm()&0o755|0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
