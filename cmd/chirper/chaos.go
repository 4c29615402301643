package main

import "github.com/spf13/cobra"

func chaosCommand() *cobra.Command { return &cobra.Command{Use: "chaos", Hidden: true} }
