package friendapi

// Redact implements [eventstore.Personal].
func (e *UserCreated) Redact() { e.Name = "" }

// Redact implements [eventstore.Personal].
func (e *ProfileChanged) Redact() { e.Name, e.Bio = "", "" }
