package picture

// defuse reports whether a colour profile may be given to the library, which allocates what a profile
// claims before it checks the claim. So a few bytes could ask it for gigabytes.
func defuse(profile []byte) bool {
	const header, tagSize = 128, 12
	size := uint64(len(profile))
	number := func(at uint64) uint64 { return uint64(big.Uint32(profile[at:])) }
	if size < header+4 || header+4+number(header)*tagSize > size {
		return false
	}
	for i := range number(header) {
		tag := header + 4 + i*tagSize
		start, length := number(tag+4), number(tag+8)
		if start+length > size {
			return false
		} else if length < 32 {
			continue
		}
		// A table whose values claim to take no bytes would fit at any size.
		if kind := string(profile[start : start+4]); (kind == "mAB " || kind == "mBA ") && number(start+24) != 0 {
			if width := start + number(start+24) + 16; width >= size || profile[width] == 0 {
				return false
			}
		}
	}
	// Curves may lie inside other tags. What only looks like one is a word in a description, which may be changed.
	for at := uint64(header); at+12 <= size; at++ {
		if kind := string(profile[at : at+4]); (kind == "curv" || kind == "mluc") && number(at+8) > size {
			clear(profile[at+8 : at+12])
		}
	}
	return true
}
