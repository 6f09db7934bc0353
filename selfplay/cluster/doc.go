// Package cluster spreads games over many machines with NATS JetStream.
//
// A Client's Runner stands in for the local worker pool of any job that plays
// games, and delivers the same games in the same order. Client.Work lends a
// machine's cores to the runs on a server, and StartServer embeds that server.
//
// Each run has a work queue of jobs, which are ranges of game indices, and an
// object store for its inputs, named by hash, and its results. The server holds
// nothing that cannot be made again: the submitter's disk is the only record,
// and whatever is lost or fails its checks is played once more.
package cluster
