// Package study answers a game designer's questions by self-play: who is
// favoured, how games go and end, which first moves are best, and what the
// pieces are worth when armies are unequal.
//
// Every figure has a 95% interval that takes the game as its unit. With a seed,
// a study gives the same result at any worker count, resumed or not.
package study
