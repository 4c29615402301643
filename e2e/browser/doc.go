// Package browser tests the web page in Chromium, against the real processes of "chirper dev".
//
// The tests share one system, and each makes its own accounts. One that kills a process is not parallel,
// and starts the process again. They see the built web/dist, so run "npm run build" in web after a change.
package browser
