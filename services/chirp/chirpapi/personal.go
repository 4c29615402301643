package chirpapi

// ChirpErased says that a deleted or cancelled chirp's text is gone for good. From then on its earlier events
// are streamed without it. A consumer that has kept a copy since [ChirpDeleted] must drop that now.
type ChirpErased struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`
}

func (ChirpErased) EventType() string { return "ChirpErased" }

// Erases implements [eventstore.Erasure].
func (ChirpErased) Erases() {}

// Redact implements [eventstore.Personal].
func (e *ChirpPosted) Redact() { e.Message, e.Media = "", nil }
