package page

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
)

// maxRemovedLines bounds how much is said of what is gone, which the agent has seen already.
const maxRemovedLines = 6

// behindDialog ends the tree of a page with a modal dialog.
const behindDialog = "behind this dialog)"

// changes lists the lines that are new (+), gone (-) or, for one ref, different (~). It returns
// false if the new tree itself says it better.
func changes(before, after string) (string, bool) {
	if before == after {
		return "", true
	}
	old, current := strings.Split(before, "\n"), strings.Split(after, "\n")
	stayed, kept := commonLines(old, current)
	opensDialog := strings.HasSuffix(after, behindDialog) && !strings.HasSuffix(before, behindDialog)
	if len(current) > 3 && (opensDialog || !slices.Contains(kept, true)) {
		return "", false
	}
	passOverClocks(old, current, stayed, kept)
	goneRefs := map[string]int{}
	for i, line := range old {
		if ref := firstRef(line); !stayed[i] && ref != "" {
			goneRefs[ref] = i
		}
	}
	var added []string
	for i, line := range current {
		if kept[i] {
			continue
		}
		sign := "+ "
		if was, same := goneRefs[firstRef(line)]; same {
			sign, stayed[was] = "~ ", true
			if line == old[was] {
				line += placeOf(current, i)
			}
		}
		added = append(added, sign+line)
	}
	var removed []string
	for i, line := range old {
		if !stayed[i] {
			removed = append(removed, "- "+clipLine(line))
		}
	}
	if more := len(removed) - maxRemovedLines; more > 1 {
		removed = append(removed[:maxRemovedLines], fmt.Sprintf("- and %d more lines", more))
	}
	return strings.Join(append(removed, added...), "\n"), true
}

// clipLine shortens a line that the agent has seen, without cutting a ref into another.
func clipLine(line string) string {
	return cutRef.ReplaceAllString(clip(strings.TrimLeft(line, " "), 120), "…")
}

var cutRef = regexp.MustCompile(`@\d*…$`)

// placeOf says where a line that has only moved is now.
func placeOf(lines []string, index int) string {
	if index == 0 {
		return " (now first)"
	}
	return " (now after " + clipLine(lines[index-1]) + ")"
}

var clockTime = regexp.MustCompile(`\b\d\d?:\d\d:\d\d(\.\d+)?\b`)

// passOverClocks marks as unchanged a line of text in which only a clock went on, if there is more to tell.
func passOverClocks(old, current []string, stayed, kept []bool) {
	clocks := map[string]int{}
	for i, line := range old {
		if !stayed[i] && firstRef(line) == "" && clockTime.MatchString(line) {
			clocks[clockTime.ReplaceAllString(line, "")] = i
		}
	}
	ticks := map[int]int{}
	for i, line := range current {
		if kept[i] || len(clocks) == 0 {
			continue
		}
		face := clockTime.ReplaceAllString(line, "")
		if was, ticked := clocks[face]; ticked && face != line {
			ticks[i] = was
			delete(clocks, face)
		}
	}
	if len(old)+len(current)-count(slices.Concat(stayed, kept)...) == 2*len(ticks) {
		return
	}
	for now, was := range ticks {
		kept[now], stayed[was] = true, true
	}
}

func firstRef(line string) string {
	_, after, _ := strings.Cut(line, " @")
	return after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]
}

// commonLines marks the lines that both texts have in the same order. It pairs equal lines in turn
// and keeps the longest rising run of pairs, which takes n log n where a minimal diff is quadratic.
func commonLines(old, current []string) (inOld, inCurrent []bool) {
	inOld, inCurrent = make([]bool, len(old)), make([]bool, len(current))
	start, oldEnd, currentEnd := 0, len(old), len(current)
	for ; start < min(oldEnd, currentEnd) && old[start] == current[start]; start++ {
		inOld[start], inCurrent[start] = true, true
	}
	for ; start < min(oldEnd, currentEnd) && old[oldEnd-1] == current[currentEnd-1]; oldEnd, currentEnd = oldEnd-1, currentEnd-1 {
		inOld[oldEnd-1], inCurrent[currentEnd-1] = true, true
	}
	places := map[string][]int{}
	for i := start; i < oldEnd; i++ {
		places[old[i]] = append(places[old[i]], i)
	}
	type pair struct {
		old, current int
		previous     *pair
	}
	// tails[n] ends the best rising run of n+1 pairs so far.
	var tails []*pair
	for i := start; i < currentEnd; i++ {
		waiting := places[current[i]]
		if len(waiting) == 0 {
			continue
		}
		next := &pair{old: waiting[0], current: i}
		places[current[i]] = waiting[1:]
		n := sort.Search(len(tails), func(n int) bool { return tails[n].old > next.old })
		if n > 0 {
			next.previous = tails[n-1]
		}
		if n == len(tails) {
			tails = append(tails, nil)
		}
		tails[n] = next
	}
	if len(tails) > 0 {
		for each := tails[len(tails)-1]; each != nil; each = each.previous {
			inOld[each.old], inCurrent[each.current] = true, true
		}
	}
	return inOld, inCurrent
}
