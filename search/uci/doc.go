// Package uci makes Spar's search an engine that speaks the Universal Chess Interface.
//
// No input stops the server but "quit" and its end.
package uci
