package friend

func (e *passwordSet) Redact() { e.Hash = "" }
