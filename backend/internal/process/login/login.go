// Package login has the system start a command when the person logs in.
package login

// Command is a program and its arguments.
type Command []string

// Set makes the command Pillion's one login entry, or removes the entry if it is this command's.
// Another copy's or another home's entry is not removed.
func Set(command Command, wanted bool) error {
	entry := command.entry()
	switch present := readEntry() == entry; {
	case wanted && !present:
		return writeEntry(entry)
	case !wanted && present:
		return removeEntry()
	}
	return nil
}
