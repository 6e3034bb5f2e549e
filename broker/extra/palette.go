package extra

import (
	"cmp"
	"image/color"
	"math"
	"slices"
)

type rgb [3]uint8

type shade struct {
	rgb
	pixels float64
}

// cluster is the shades that one colour of a palette stands for.
type cluster struct {
	shades []shade
	color  color.RGBA
	// widest is the channel in which they differ most, spread its squared error, and mean its mean.
	widest       int
	spread, mean float64
}

// quantize groups shades into at most n clusters, always splitting the one with the largest error.
// It does not dither, which would make flat backgrounds grainy and text rough.
func quantize(counts map[rgb]int, n int) []cluster {
	shades := make([]shade, 0, len(counts))
	for value, pixels := range counts {
		shades = append(shades, shade{value, float64(pixels)})
	}
	clusters := []cluster{newCluster(shades)}
	for len(clusters) < min(n, len(shades)) {
		slices.SortFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.spread, a.spread) })
		low, high := clusters[0].split()
		clusters[0], clusters = low, append(clusters, high)
	}
	return clusters
}

func newCluster(shades []shade) cluster {
	var pixels float64
	var sum [3]float64
	commonest := shades[0]
	for _, s := range shades {
		pixels += s.pixels
		for channel, value := range s.rgb {
			sum[channel] += float64(value) * s.pixels
		}
		if s.pixels > commonest.pixels {
			commonest = s
		}
	}
	c := cluster{shades: shades}
	var average rgb
	for channel := range average {
		mean, spread := sum[channel]/pixels, 0.0
		for _, s := range shades {
			off := float64(s.rgb[channel]) - mean
			spread += off * off * s.pixels
		}
		if average[channel] = uint8(math.Round(mean)); spread > c.spread {
			c.widest, c.spread, c.mean = channel, spread, mean
		}
	}
	// A flat colour stays exact, or patches of it would differ from frame to frame.
	if commonest.pixels > pixels/2 {
		average = commonest.rgb
	}
	c.color = color.RGBA{average[0], average[1], average[2], 255}
	return c
}

func (c cluster) split() (low, high cluster) {
	below := 0
	for i, s := range c.shades {
		if float64(s.rgb[c.widest]) < c.mean {
			c.shades[i], c.shades[below] = c.shades[below], s
			below++
		}
	}
	return newCluster(c.shades[:below]), newCluster(c.shades[below:])
}
