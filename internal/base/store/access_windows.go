package store

import (
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

func currentUser() (*windows.SID, error) {
	token, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return token.User.Sid, nil
}

// IsPrivate reports whether other users are kept out of the home. The system and administrators cannot be.
func (h Home) IsPrivate() (bool, error) {
	user, err := currentUser()
	if err != nil {
		return false, err
	}
	security, err := windows.GetNamedSecurityInfo(string(h), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return false, err
	}
	list, _, _ := security.DACL()
	if list == nil { // everyone has access, as on FAT
		return false, nil
	}
	trusted := []windows.WELL_KNOWN_SID_TYPE{
		windows.WinLocalSystemSid, windows.WinBuiltinAdministratorsSid, windows.WinCreatorOwnerSid, windows.WinCreatorOwnerRightsSid,
	}
	const opens = windows.FILE_READ_DATA | windows.FILE_WRITE_DATA | windows.GENERIC_READ | windows.GENERIC_WRITE | windows.GENERIC_ALL
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if err := windows.GetAce(list, i, &entry); err != nil {
			return false, err
		}
		who := (*windows.SID)(unsafe.Pointer(&entry.SidStart))
		if entry.Header.AceType == windows.ACCESS_ALLOWED_ACE_TYPE && entry.Mask&opens != 0 &&
			!who.Equals(user) && !slices.ContainsFunc(trusted, who.IsWellKnown) {
			return false, nil
		}
	}
	return true, nil
}

// MakePrivate keeps them out. What is in the home inherits that.
func (h Home) MakePrivate() error {
	user, err := currentUser()
	if err != nil {
		return err
	}
	security, err := windows.SecurityDescriptorFromString(fmt.Sprintf("D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", user))
	if err != nil {
		return err
	}
	list, _, err := security.DACL()
	if err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(string(h), windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, list, nil)
}
