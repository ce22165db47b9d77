package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

// privateSecurity admits the user and the system, to a folder and all that is made in it.
func privateSecurity() (*windows.SECURITY_DESCRIPTOR, error) {
	user, err := currentUser()
	if err != nil {
		return nil, err
	}
	return windows.SecurityDescriptorFromString(fmt.Sprintf("D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;SY)", user))
}

// makePrivateDir is [os.MkdirAll] with the mode 0700, which that ignores here.
func makePrivateDir(path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	security, err := privateSecurity()
	name, invalid := windows.UTF16PtrFromString(path)
	if err := cmp.Or(err, invalid, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	attributes := windows.SecurityAttributes{SecurityDescriptor: security}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	if err := windows.CreateDirectory(name, &attributes); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// MakePrivate keeps other users out of the home, and of what is in it.
func (h Home) MakePrivate() error {
	security, err := privateSecurity()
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
