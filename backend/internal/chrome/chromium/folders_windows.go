package chromium

import "golang.org/x/sys/windows"

// programFolders asks Windows, because agent hosts omit variables such as PROGRAMFILES(X86), where Edge is installed.
func programFolders() (folders []string) {
	for _, id := range []*windows.KNOWNFOLDERID{
		windows.FOLDERID_LocalAppData, windows.FOLDERID_ProgramFiles, windows.FOLDERID_ProgramFilesX86,
	} {
		if folder, err := windows.KnownFolderPath(id, windows.KF_FLAG_DONT_VERIFY); err == nil {
			folders = append(folders, folder)
		}
	}
	return folders
}

// letSandboxRead lets app containers, in which the sandbox runs, read and execute the folder, as they can in Program Files.
func letSandboxRead(folder string) error {
	current, err := windows.GetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	list, _, err := current.DACL()
	if err != nil {
		return err
	}
	var grants []windows.EXPLICIT_ACCESS
	for _, allPackages := range []string{"S-1-15-2-1", "S-1-15-2-2"} {
		group, err := windows.StringToSid(allPackages)
		if err != nil {
			return err
		}
		grants = append(grants, windows.EXPLICIT_ACCESS{
			AccessPermissions: windows.GENERIC_READ | windows.GENERIC_EXECUTE, AccessMode: windows.GRANT_ACCESS,
			Inheritance: windows.SUB_CONTAINERS_AND_OBJECTS_INHERIT,
			Trustee: windows.TRUSTEE{
				TrusteeType: windows.TRUSTEE_IS_WELL_KNOWN_GROUP, TrusteeValue: windows.TrusteeValueFromSID(group),
			},
		})
	}
	if list, err = windows.ACLFromEntries(grants, list); err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION, nil, nil, list, nil)
}
