package token

// ProbeSecret is what the console's demo accounts derive from. It tells nothing of the keys.
func (k *Keys) ProbeSecret() string {
	return string(mac(k.current().common.key(scopeKind), "probe accounts")) // No token's signed text has a space.
}
