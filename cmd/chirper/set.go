package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/operator"
)

type settingRow struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	help  string
}

func setCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set [KEY VALUE]",
		Short: "Change a setting or a fault on all instances, or list them",
		Long: `Change a setting or a fault on all instances, those that start later too, or list them.

Every key but mode may have a service in front of it, and then holds for that service alone.`,
		Example: "  chirper set mode sync\n  chirper set like.slow 300ms\n  chirper set slow off",
		Args:    takesOrNone("KEY", "VALUE"),
	}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var now operator.Settings
		switch {
		case len(args) == 0:
			err = system.call(cmd.Context(), http.MethodGet, system.url, "/api/operator/settings", &now)
		case strings.Trim(args[0], " .") == "":
			err = withHelp(cmd, errors.New("KEY is missing"))
		default:
			path := "/api/operator/settings/" + url.PathEscape(args[0])
			err = system.send(cmd.Context(), http.MethodPut, system.url, path, map[string]string{"value": args[1]}, &now)
		}
		if err != nil {
			return err
		}
		var rows []settingRow
		for _, kind := range now.Kinds {
			rows = append(rows, settingRow{kind.Name, cmp.Or(now.Values[kind.Name], kind.Default), kind.Help})
			for _, key := range slices.Sorted(maps.Keys(now.Values)) {
				if strings.HasSuffix(key, "."+kind.Name) {
					rows = append(rows, settingRow{Key: key, Value: now.Values[key]})
				}
			}
		}
		return report(*asJSON, rows, "KEY\tVALUE\t", func(r settingRow) string { return fmt.Sprintf("%s\t%s\t%s", r.Key, r.Value, r.help) })
	}
	return cmd
}
