package friend

func (e *passwordSet) Redact()    { e.Hash = "" }
func (e *resetRequested) Redact() { e.Hash = "" }
func (e *sessionStarted) Redact() { e.UserAgent, e.RequestKey = "", "" }
