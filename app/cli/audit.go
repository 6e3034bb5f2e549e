package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func (s *shell) auditCommand() *cobra.Command {
	var filter control.Filter
	command := s.command("audit", "Show who did what, newest first", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		// The trail also names profiles that are gone.
		name := filter.Profile
		if err := s.resolveProfile(ctx, &name); err == nil {
			filter.Profile = name
		} else if !model.HasCode(err, model.ProfileNotFound) {
			return err
		}
		events, err := do(ctx, s, control.Audit, filter)
		if err != nil {
			return err
		}
		list(s, events, "Nothing is recorded.", "ID,TIME,WHO,PROFILE,KIND,SITE,OUTCOME,DETAIL", func(e control.Event) []string {
			return []string{strconv.FormatInt(e.ID, 10), localTime(e.At), cmp.Or(e.Client, "(you)"), e.Profile, e.Kind, e.Site, e.Outcome, e.Detail}
		})
		return nil
	})
	flags := command.Flags()
	flags.StringVar(&filter.Client, "client", "", "only this client")
	s.profileFlag(command, &filter.Profile, "only this profile")
	flags.Func("since", "from this `TIME`: 90m, 2h or 7d ago, or 2030-01-31 [14:00]", timeInto(&filter.Since, 0))
	flags.Func("until", "up to this `TIME`, or to the end of this day", timeInto(&filter.Until, 1))
	flags.Int64Var(&filter.Before, "before", 0, "continue below this `ID`")
	flags.IntVar(&filter.Limit, "limit", 50, "at most this many, up to 10000")
	return command
}

// timeInto reads a time. A bare date stands for the midnight that many days after its start.
func timeInto(moment *time.Time, daysAfter int) func(string) error {
	return func(text string) (err error) {
		if days, err := strconv.Atoi(strings.TrimSuffix(text, "d")); err == nil && strings.HasSuffix(text, "d") {
			*moment = time.Now().AddDate(0, 0, -days)
			return nil
		}
		if ago, err := time.ParseDuration(text); err == nil {
			*moment = time.Now().Add(-ago)
			return nil
		}
		if day, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
			*moment = day.AddDate(0, 0, daysAfter)
			return nil
		}
		for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04"} {
			if *moment, err = time.ParseInLocation(layout, text, time.Local); err == nil {
				return nil
			}
		}
		return errors.New("write it as 2h, 7d or 2030-01-31")
	}
}

func localTime(moment time.Time) string {
	return when(!moment.IsZero(), moment.Local().Format(time.DateTime))
}
