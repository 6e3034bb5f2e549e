// Package process starts programs that outlive us and notices when our parent is gone.
package process
