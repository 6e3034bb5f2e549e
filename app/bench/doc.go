// Package bench holds the benchmarks of the whole product. Those against other products are in race/.
package bench
