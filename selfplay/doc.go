// Package selfplay has an engine play itself, and keeps the games as a dataset.
//
// Game i is a pure function of the settings, the weights, the seed and i. So a
// dataset has the same rows at any worker count, across a crash, and on a cluster.
//
// The packages below this one play through the same game loop, and take the
// same [Options].
package selfplay
