package session

// An Attachment is what a toolset keeps with a session, until its tabs are closed.
type Attachment interface{ Close() }

// Attach returns the session's one value of a type, which starts as the zero value.
func Attach[T any, P interface {
	*T
	Attachment
}](s *Session) P {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := P(nil)
	if s.attachments == nil {
		s.attachments = map[any]Attachment{}
	}
	if s.attachments[key] == nil {
		s.attachments[key] = P(new(T))
	}
	return s.attachments[key].(P)
}
