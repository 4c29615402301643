package browser

import (
	"encoding/json"
	"fmt"
)

// Elements is a JavaScript expression for an array of the page's elements.
type elements string

func css(selector string) elements {
	return elements(fmt.Sprintf("[...document.querySelectorAll(%s)]", quote(selector)))
}

// saying keeps the elements whose text contains this.
func (e elements) saying(text string) elements {
	return e + elements(fmt.Sprintf(".filter(e => e.textContent.includes(%s))", quote(text)))
}

// having keeps the elements that contain a match for the selector.
func (e elements) having(selector string) elements {
	return e + elements(fmt.Sprintf(".filter(e => e.querySelector(%s))", quote(selector)))
}

// find looks inside the elements.
func (e elements) find(selector string) elements {
	return e + elements(fmt.Sprintf(".flatMap(e => [...e.querySelectorAll(%s)])", quote(selector)))
}

func (e elements) visible() elements { return e + ".filter(e => e.checkVisibility())" }

func quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}

// The parts of the page that several tests speak of.
var (
	composer     = css("main > .composer textarea")
	followButton = css(".profile .follow")
	notice       = css(".notice.outage")
	unreadBadge  = css(".badge.unread")
	outboxBadge  = css(".badge.unsent")
)

// chirp is a chirp that the server has, and unsent one that it may not have yet.
func chirp(text string) elements  { return css(".chirp:not(.unsent)").saying(text) }
func unsent(text string) elements { return css(".chirp.unsent").saying(text) }

func navLink(label string) elements { return css("nav a").saying(label) }
func heading(text string) elements  { return css("h1, h2").saying(text) }
func field(name string) elements    { return css(fmt.Sprintf(".form [name=%s]", name)) }
