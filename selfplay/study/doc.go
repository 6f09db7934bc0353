// Package study answers a game designer's questions by self-play: who is
// favoured, how games go and end, which first moves are best, and what the
// pieces are worth when armies are unequal.
//
// Unless it is given weights, a study trains several players for each set-up, all
// in the same way. Every figure has a 95% interval that covers the chance of the
// games and of that training. With a seed, a study gives the same result at any
// worker count, resumed or not.
package study
