package main

import (
	"slices"
	"strings"
	"testing"
)

func TestThePlanHasEveryPackageOnce(t *testing.T) {
	packages, err := listTested(t.Context(), module+"...")
	if err != nil {
		t.Fatal(err)
	}
	packages = append(packages, module+"e2e/unheard_of")
	var planned []string
	for _, j := range plan(packages) {
		planned = append(planned, slices.DeleteFunc(j.args, func(arg string) bool { return strings.HasPrefix(arg, "-") })...)
	}
	slices.Sort(planned)
	if slices.Sort(packages); !slices.Equal(planned, packages) {
		t.Errorf("the plan has\n%q\nand the packages are\n%q", planned, packages)
	}
}
